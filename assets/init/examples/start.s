    .text
    .globl _start
# ANCHOR: entry
_start:
    li a0, 0        # exit status
    li a7, 93       # exit
    ecall
# ANCHOR_END: entry
