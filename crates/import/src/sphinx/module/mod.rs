//! What a `conf.py` assigns, as far as that can be told without running it.
//!
//! A branch whose condition is known is followed. Whatever else may change a value leaves its mark on that value.

mod variables;

use std::collections::BTreeSet;

use bindery_base::diagnostic::{Diagnostic, Span};
use bindery_base::python::{self, Kind, Token, possibly, split, truth, unknown};
use bindery_base::tree::{Node, Pair, Value};
use variables::{Variable, Variables};

/// The words that start a block.
const BLOCKS: &str = "if elif else for while try except finally with def class async match case";
/// The methods that change a list, a set or a table.
const CHANGING: &str =
    "append add insert extend update remove discard pop clear setdefault difference_update";
/// The functions and methods that leave a list as it is.
const READING: &str = "print pprint len list tuple set frozenset sorted reversed enumerate zip any all str repr \
    isinstance join format extend update copy deepcopy info debug warning dumps map filter";
/// The packages whose names hold no setting of Sphinx's, so that `import *` from them changes none.
const LIBRARIES: &str =
    "os sys re math time datetime pathlib typing collections subprocess docutils pygments sphinx";

#[derive(Default)]
pub struct Module {
    pub variables: Variables,
    pub calls: Vec<Call>,
    /// The first statement that may set any variable, such as `exec(…)`.
    pub opaque: Option<Span>,
    /// The names that the function being read binds, and those that it declares `global`.
    locals: BTreeSet<String>,
    globals: BTreeSet<String>,
    /// An extension is being read, whose variables are its own.
    is_extension: bool,
}

pub struct Call {
    /// Such as `app.connect`.
    pub name: String,
    /// The function in which it stands, or else nothing.
    pub caller: String,
    /// They have values only in a call of Sphinx's `app`, and lack the names of keyword arguments.
    pub arguments: Vec<Node>,
}

/// Where a statement stands.
#[derive(Clone, Copy)]
struct Block<'t> {
    indent: usize,
    /// Whether it runs, if that is known.
    runs: Option<bool>,
    /// Whether an `elif` or `else` after it is reached, given that its own first line is.
    falls_through: Option<bool>,
    /// It may run after variables have changed, as a loop or a function does.
    is_late: bool,
    function: Option<&'t str>,
}

const TOP: Block = Block { indent: 0, runs: Some(true), falls_through: None, is_late: false, function: None };
const LATE: Block = Block { runs: None, is_late: true, ..TOP };

fn is_among(word: &str, words: &str) -> bool {
    words.split_whitespace().any(|each| each == word)
}

fn both(first: Option<bool>, second: Option<bool>) -> Option<bool> {
    if first == Some(false) || second == Some(false) { Some(false) } else { first.and(second) }
}

impl Module {
    /// `tags` are those that are set before it runs.
    pub fn read(source: &Span, tags: Vec<Node>) -> Result<Module, Diagnostic> {
        let variables = Variables::with_tags(Node::new(Value::List(tags), source.slice(0..0)));
        let mut module = Module { variables, ..Module::default() };
        module.run(source, TOP)?;
        Ok(module)
    }

    /// Takes in what an extension may do to the settings.
    pub fn read_extension(&mut self, source: &Span) -> Result<(), Diagnostic> {
        self.is_extension = true;
        self.run(source, Block { function: Some(""), ..LATE })
    }

    /// The calls whose name ends in `ending`.
    pub fn calls(&self, ending: &str) -> impl Iterator<Item = &Call> {
        self.calls.iter().filter(move |call| call.name.ends_with(ending))
    }

    fn run(&mut self, source: &Span, top: Block<'static>) -> Result<(), Diagnostic> {
        let (lines, mut open) = (python::lines(source)?, Vec::<Block>::new());
        for line in &lines {
            let closed = open.partition_point(|block| block.indent < line.indent);
            let before = open.drain(closed..).next();
            let (mut block, mut rest) = (open.last().copied().unwrap_or(top), &line.tokens[..]);
            if is_among(rest[0].text(), BLOCKS)
                && let Some(colon) = rest.iter().position(|token| token.text() == ":")
            {
                block = Block { indent: line.indent, ..self.header(&rest[..colon], block, before) };
                open.push(block);
                rest = &rest[colon + 1..];
            }
            if block.runs != Some(false) {
                split(rest, ";").into_iter().for_each(|statement| self.statement(statement, block));
            }
        }
        Ok(())
    }

    /// The block that a line such as `if a` starts. `before` is the one that has just ended beside it.
    fn header<'t>(&mut self, tokens: &'t [Token], outer: Block<'t>, before: Option<Block>) -> Block<'t> {
        let tokens = if tokens[0].text() == "async" && tokens.len() > 1 { &tokens[1..] } else { tokens };
        let (keyword, rest) = (tokens[0].text(), &tokens[1..]);
        let is_reached = match keyword {
            "elif" | "else" => before.and_then(|before| before.falls_through),
            _ => Some(true),
        };
        let holds = match keyword {
            "if" | "elif" => truth(&self.value(rest, &tokens[0].span, outer)),
            "else" | "with" | "finally" => Some(true),
            _ => None,
        };
        let mut block = Block {
            runs: both(outer.runs, both(is_reached, holds)),
            falls_through: both(is_reached, holds.map(|holds| !holds)),
            is_late: outer.is_late || matches!(keyword, "for" | "while" | "def" | "class"),
            ..outer
        };
        if let ("def" | "class", [name, parameters @ ..]) = (keyword, rest) {
            if outer.function.is_none() {
                self.locals.clear();
                self.globals.clear();
            }
            self.locals.extend(words(parameters).into_iter().map(|word| word.text().to_owned()));
            block.function = Some(name.text());
        } else if outer.runs != Some(false) {
            self.scan(rest, Block { runs: None, ..block });
            let named = rest.windows(2).filter(|pair| pair[0].text() == "as").map(|pair| &pair[1]);
            let counted = if keyword == "for" { words(split(rest, "in")[0]) } else { Vec::new() };
            named.chain(counted).for_each(|name| self.forget(name, block));
        }
        block
    }

    fn statement(&mut self, tokens: &[Token], block: Block) {
        let Some((first, rest)) = tokens.split_first() else { return };
        match first.text() {
            "global" => self.globals.extend(rest.iter().map(|name| name.text().to_owned())),
            "import" | "from" => {
                let names = split(tokens, "import").pop().unwrap_or_default();
                let is_library = rest.first().is_some_and(|package| is_among(package.text(), LIBRARIES));
                if names.first().is_some_and(|name| name.text() == "*") && !is_library {
                    self.note_opaque(&first.span);
                }
                let names = names.first().and_then(|group| group.inside('(')).unwrap_or(names);
                let bound = split(names, ",").into_iter().filter_map(|name| split(name, "as").pop()?.first());
                bound.for_each(|name| self.forget(name, block));
            }
            "del" => split(rest, ",").into_iter().for_each(|target| self.spoil(target, block)),
            _ => {
                self.scan(tokens, block);
                self.assign(tokens, block);
            }
        }
    }

    fn note_opaque(&mut self, at: &Span) {
        if !self.is_extension {
            self.opaque.get_or_insert_with(|| at.clone());
        }
    }

    fn value(&self, tokens: &[Token], at: &Span, block: Block) -> Node {
        python::evaluate(tokens, at, &|name| match name {
            "__name__" => Some(Node::from_json("builtins".into(), at)),
            _ if block.is_late => None,
            _ => self.variables.copy(name),
        })
    }

    /// The variable or setting that a path such as `app.config.version` names.
    fn variable<'t>(&self, path: &[&'t str], block: Block) -> Option<Variable<'t>> {
        let is_late = block.function.is_some();
        match *path {
            [name] if self.is_extension || is_late && self.locals.contains(name) => None,
            [name] => Some(Variable { name, is_late }),
            [.., "config" | "conf" | "cfg", name] | [.., "app" | "builder" | "env", name @ "tags"] => {
                Some(Variable { name, is_late: true })
            }
            // Sphinx's settings may have any name in a function, but few other objects have such attributes.
            [.., name] if name.contains('_') && path[0] != "self" => Some(Variable { name, is_late: true }),
            _ => None,
        }
    }

    /// `a = b = value`, `a: type = value`, `a += value` or `a[key] = value`.
    fn assign(&mut self, tokens: &[Token], block: Block) {
        let at = &tokens[0].span;
        if let (path, [operator, value @ ..]) = path(tokens)
            && matches!(operator.text(), "+=" | "|=" | "-=" | "*=" | "&=" | "%=")
        {
            let is_sum = matches!(operator.text(), "+=" | "|=");
            let added = if is_sum { self.value(value, at, block) } else { unknown(at) };
            return self.add(&path, added, at, block);
        }
        let mut targets = split(tokens, "=");
        let Some(written) = targets.pop().filter(|_| !targets.is_empty()) else { return };
        let value = match written {
            [name]
                if block.runs.is_some()
                    && let Some(shared) = self.variables.slot(name.text()) =>
            {
                shared
            }
            _ => self.variables.store(self.value(written, at, block)),
        };
        if block.runs.is_none() {
            self.let_escape(written, block);
        }
        for target in targets {
            match path(target) {
                (path, [] | [_, _, ..]) if path.len() == 1 && split(target, ":")[0].len() == 1 => {
                    self.bind(path[0], value, at, block)
                }
                (path, [key]) if let Some(key) = key.inside('[') => {
                    let key = self.value(key, at, block);
                    let pair = key
                        .text()
                        .ok()
                        .zip(self.variables.copy_slot(value))
                        .map(|(name, node)| Pair { key: name.to_owned(), key_span: key.span.clone(), node });
                    let added =
                        pair.map_or(unknown(at), |pair| Node::new(Value::Table(vec![pair]), at.clone()));
                    self.add(&path, added, at, block);
                }
                (path, rest) if !path.is_empty() && split(rest, ",").len() == 1 => self.spoil(target, block),
                _ => words(target).into_iter().for_each(|name| self.forget(name, block)),
            }
        }
    }

    fn bind(&mut self, name: &str, value: usize, at: &Span, block: Block) {
        match block.function {
            Some(_) if self.globals.contains(name) => self.add(&[name], unknown(at), at, block),
            Some(_) => _ = self.locals.insert(name.to_owned()),
            // A list of Git's tags may well take the name, which leaves Sphinx's tags as they are.
            None if block.runs.is_some() || name == "tags" => self.variables.bind(name, value),
            None => self.variables.bind_possibly(name, value, at),
        }
    }

    /// Binds a name to what is unknown.
    fn forget(&mut self, name: &Token, block: Block) {
        let value = self.variables.store(unknown(&name.span));
        self.bind(name.text(), value, &name.span, block);
    }

    /// Adds to a variable. To add what is unknown may change it in any way.
    fn add(&mut self, path: &[&str], added: Node, at: &Span, block: Block) {
        if let Some(variable) = self.variable(path, block) {
            let is_certain = block.runs.is_some() && !variable.is_late;
            self.variables.add(variable, if is_certain { added } else { possibly(added, at) });
        }
    }

    /// Notes that the variable with which the tokens start is changed in some unknown way.
    fn spoil(&mut self, tokens: &[Token], block: Block) {
        let Some(first) = tokens.first() else { return };
        self.add(&path(tokens).0, unknown(&first.span), &first.span, block);
    }

    /// Spoils a list that the tokens name, since code that is not followed gets hold of it.
    fn let_escape(&mut self, tokens: &[Token], block: Block) {
        if let (path, []) = path(tokens)
            && let Some(Variable { name, .. }) = self.variable(&path, block)
            && (self.variables.is_list(name) || name.ends_with("_patterns"))
        {
            self.spoil(tokens, block);
        }
    }

    /// Follows the calls among the tokens, however deep they stand.
    fn scan(&mut self, tokens: &[Token], block: Block) {
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            let (path, rest) = path(&tokens[at..]);
            match rest.first() {
                _ if path.is_empty() => {}
                Some(next) if next.text() == ":=" => self.forget(token, block),
                Some(next) if let Some(arguments) = next.inside('(') => {
                    let before = at.checked_sub(1).map_or("", |at| tokens[at].text());
                    if before != "." && exposes_variables(&path, arguments, before, &rest[1..], block) {
                        self.note_opaque(&token.span);
                    }
                    let is_statement = at == 0 && rest.len() == 1;
                    let block = if is_statement { block } else { Block { runs: None, ..block } };
                    self.call(&path, arguments, &token.span, block);
                }
                _ => {}
            }
            if let Kind::Group(inner) = &token.kind {
                self.scan(inner, Block { function: block.function, ..LATE });
            }
            at = (tokens.len() - rest.len()).max(at + 1);
        }
    }

    fn call(&mut self, path: &[&str], arguments: &[Token], at: &Span, block: Block) {
        let Some((&method, object)) = path.split_last() else { return };
        let arguments = split(arguments, ",").into_iter().filter_map(|argument| split(argument, "=").pop());
        let arguments: Vec<&[Token]> = arguments.filter(|tokens| !tokens.is_empty()).collect();
        let variable = self.variable(object, block).filter(|_| is_among(method, CHANGING));
        let is_wanted = variable.is_some()
            || method.starts_with("add_")
            || is_among(method, "connect setattr setup_extension");
        let values: Vec<Node> =
            arguments.iter().filter(|_| is_wanted).map(|tokens| self.value(tokens, at, block)).collect();
        match (method, &values[..], variable) {
            ("setattr", [_, name, _], _) => match name.text() {
                Ok(name) => self.add(&["config", name], unknown(at), at, block),
                Err(_) if arguments[0].iter().any(|part| is_among(part.text(), "config modules")) => {
                    self.note_opaque(at)
                }
                Err(_) => {}
            },
            (_, _, None) => {}
            ("append" | "add", [item], _) | ("insert", [_, item], _) => {
                self.add(object, Node::new(Value::List(vec![item.clone()]), at.clone()), at, block)
            }
            ("extend" | "update", [items], _) => self.add(object, items.clone(), at, block),
            ("remove" | "discard", [item], Some(Variable { name, is_late: false }))
                if block.runs.is_some()
                    && let Ok(text) = item.text() =>
            {
                self.variables.remove(name, text, at)
            }
            _ => self.add(object, unknown(at), at, block),
        }
        if !is_among(method, READING) {
            arguments.iter().for_each(|argument| self.let_escape(argument, block));
        }
        let caller = block.function.unwrap_or("").to_owned();
        self.calls.push(Call { name: path.join("."), caller, arguments: values });
    }
}

/// Whether a call, between the word `before` and the tokens `after`, lets any variable of the module be set.
fn exposes_variables(
    path: &[&str],
    arguments: &[Token],
    before: &str,
    after: &[Token],
    block: Block,
) -> bool {
    let is_module = |name| name == "globals" || is_among(name, "locals vars") && block.function.is_none();
    match *path {
        // With a table of its own for the variables, it sets none of the module's.
        ["exec" | "execfile"] => block.function.is_none() && split(arguments, ",").len() == 1,
        [name] if is_module(name) && arguments.is_empty() => match after {
            [dot, method, ..] if dot.text() == "." => is_among(method.text(), CHANGING),
            [key, rest @ ..] if key.inside('[').is_some() => {
                rest.first().is_some_and(|next| is_among(next.text(), "= += ."))
            }
            _ => !is_among(before, "in % *"),
        },
        _ => false,
    }
}

/// The names with dots between them that the tokens start with, and the rest. `config["a"]` counts as `config.a`.
fn path(tokens: &[Token]) -> (Vec<&str>, &[Token]) {
    let [first @ Token { kind: Kind::Word, .. }, rest @ ..] = tokens else { return (Vec::new(), tokens) };
    let (mut path, mut rest) = (vec![first.text()], rest);
    loop {
        let (name, after) = match rest {
            [dot, name, after @ ..] if dot.text() == "." => (name.text(), after),
            [key, after @ ..]
                if path.last() == Some(&"config")
                    && let Some([Token { kind: Kind::String { value, .. }, .. }]) = key.inside('[') =>
            {
                (value.as_str(), after)
            }
            _ => return (path, rest),
        };
        path.push(name);
        rest = after;
    }
}

/// The names among the tokens, however deep they stand.
fn words(tokens: &[Token]) -> Vec<&Token> {
    let of_token = |token| match token {
        &Token { kind: Kind::Group(ref inner), .. } => words(inner),
        Token { kind: Kind::Word, .. } => vec![token],
        _ => Vec::new(),
    };
    tokens.iter().flat_map(of_token).collect()
}

#[cfg(test)]
mod tests;
