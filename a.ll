@g = external global [9 x double]
declare double @h(i64)
define double @f(i64 %n) { e: br label %l
l: %i = phi i64 [0,%e],[%j,%l]
%s = phi double [1.5,%e],[%t,%l]
%p = getelementptr double, ptr @g, i64 %i
%v = load double, ptr %p
%c = call double @h(i64 %i)
%u = fadd double %v, %c
%t = fmul double %u, %s
%j = add i64 %i, 1
%k = icmp slt i64 %j, %n
br i1 %k, label %l, label %x
x: ret double %t }