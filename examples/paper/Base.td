// The few classes of MLIR's definition language that Paper.td needs, so that it can be evaluated
// without MLIR's headers. A real dialect includes "mlir/IR/OpBase.td" instead.

def ins;
def outs;

class Documented {
  string summary = "";
  string description = "";
}

class Dialect : Documented {
  string name = ?;
  string cppNamespace = ?;
}

class Deprecated<string reason> { string odsDeprecated = reason; }

class Trait;
class NativeOpTrait<string name> : Trait { string trait = name; }
class InterfaceTrait<string name> : Trait { string trait = name # "::Trait"; }
def Commutative : NativeOpTrait<"IsCommutative">;

class InterfaceMethod<string text, string result, string methodName, dag args = (ins)> {
  string description = text;
  string returnType = result;
  string name = methodName;
  dag arguments = args;
}

class Interface<string name> : Documented {
  string cppInterfaceName = name;
  string cppNamespace = "";
  list<InterfaceMethod> methods = [];
}
class OpInterface<string name> : Interface<name>, InterfaceTrait<name>;

class Type : Documented;
class Attr : Documented { string storageType = ?; }
class Variadic<Type type> : Type {
  Type baseType = type;
  let summary = "variadic of " # type.summary;
}
class DefaultValuedAttr<Attr attr, string value> : Attr {
  Attr baseAttr = attr;
  string defaultValue = value;
}
def I32Attr : Attr {
  let summary = "32-bit integer";
  let storageType = "::mlir::IntegerAttr";
}

class Definition<Dialect owner, string className> {
  Dialect dialect = owner;
  string cppClassName = className;
  string mnemonic = ?;
  dag parameters = (ins);
  string assemblyFormat = ?;
}
class TypeDef<Dialect owner, string name> : Type, Definition<owner, name # "Type">;
class AttrDef<Dialect owner, string name> : Attr, Definition<owner, name # "Attr">;

class Op<Dialect owner, string mnemonic, list<Trait> properties = []> : Documented {
  Dialect opDialect = owner;
  string opName = mnemonic;
  list<Trait> traits = properties;
  dag arguments = (ins);
  dag results = (outs);
  string assemblyFormat = ?;
}

class Option<string flag, string valueType, string default, string text> {
  string argument = flag;
  string type = valueType;
  string defaultValue = default;
  string description = text;
}
class PassBase<string flag> : Documented {
  string argument = flag;
  list<Option> options = [];
}
