// After a change: llvm-tblgen --dump-json Paper.td -o paper.json

include "Base.td"

def Paper_Dialect : Dialect {
  let name = "paper";
  let cppNamespace = "::paper";
  let summary = "Sheets of paper, folded and bound";
  let description = [{
    An invented dialect that shows what Bindery makes of TableGen. A program
    folds sheets with [paper.fold], and joins them with [paper.bind].
  }];
}

def Paper_Sheet : TypeDef<Paper_Dialect, "Sheet"> {
  let mnemonic = "sheet";
  let summary = "a sheet of paper";
  let description = "Its number of leaves doubles with each fold.";
  let parameters = (ins "unsigned":$leaves);
  let assemblyFormat = "`<` $leaves `>`";
}

def Paper_Grain : AttrDef<Paper_Dialect, "Grain"> {
  let mnemonic = "grain";
  let summary = "the direction of the fibres";
  let parameters = (ins "bool":$lengthwise);
  let assemblyFormat = "`<` $lengthwise `>`";
}

def Paper_Creasing : OpInterface<"CreasingOpInterface"> {
  let cppNamespace = "::paper";
  let description = "An operation that leaves creases in a sheet.";
  let methods = [
    InterfaceMethod<"Counts the creases on one side.", "unsigned", "countCreases", (ins "bool":$front)>
  ];
}

def Paper_FoldOp : Op<Paper_Dialect, "fold", [Paper_Creasing]> {
  let summary = "Folds a sheet in half";
  let description = [{
    Each fold doubles the leaves.

    ```mlir
    %quarto = paper.fold %sheet {times = 2 : i32} : !paper.sheet<1> -> !paper.sheet<4>
    ```
  }];
  let arguments = (ins Paper_Sheet:$sheet, DefaultValuedAttr<I32Attr, "1">:$times);
  let results = (outs Paper_Sheet:$folded);
  let assemblyFormat = "$sheet attr-dict `:` type($sheet) `->` type($folded)";
}

def Paper_BindOp : Op<Paper_Dialect, "bind"> {
  let summary = "Sews sheets together, in order";
  let arguments = (ins Variadic<Paper_Sheet>:$sheets, Paper_Grain:$grain);
  let results = (outs Paper_Sheet:$book);
  let assemblyFormat = "$sheets $grain attr-dict `:` functional-type($sheets, $book)";
}

def Paper_GlueOp : Op<Paper_Dialect, "glue", [Commutative]>, Deprecated<"Use paper.bind, which keeps the order."> {
  let summary = "Glues two sheets together";
  let arguments = (ins Paper_Sheet:$lhs, Paper_Sheet:$rhs);
  let results = (outs Paper_Sheet:$result);
}

def MergeFolds : PassBase<"paper-merge-folds"> {
  let summary = "Merges folds that follow each other";
  let description = "Replaces a chain of [paper.fold] operations with one.";
  let options = [Option<"max-times", "unsigned", "7", "The most folds that one operation may make">];
}
