//! Evaluates the part of Clojure that diagrams are written in, within a fixed amount of work.

use rustc_hash::FxHashMap;

use super::edn::{Form, Shape};
use super::sheet::Sheet;
use super::value::{Items, Value};
use super::{boxes, library};
use crate::diagram::diagnostic::{
    DiagramDiagnostic, MAX_NESTING, Result, diagnostic, malformed, past_limit, too_deep,
};
use bindery_base::diagnostic::Code;

/// A step is a form evaluated, or an element or character handled.
const MAX_STEPS: usize = 4_000_000;

/// Why a program stopped. A message gets the offset of the innermost form that was being evaluated.
pub(super) enum Stop {
    Malformed(String),
    Unsupported(String),
    Limit(fn(usize) -> DiagramDiagnostic),
    Placed(DiagramDiagnostic),
}

impl From<String> for Stop {
    fn from(message: String) -> Self {
        Stop::Malformed(message)
    }
}

impl Stop {
    pub fn at(self, offset: usize) -> DiagramDiagnostic {
        match self {
            Stop::Malformed(message) => malformed(offset, message),
            Stop::Unsupported(what) => unknown(offset, &what),
            Stop::Limit(limit) => limit(offset),
            Stop::Placed(placed) => placed,
        }
    }
}

fn unknown(offset: usize, what: &str) -> DiagramDiagnostic {
    let message = format!("Bindery does not know {what}, so this diagram is shown as its source");
    diagnostic(Code::Unsupported, offset, message)
}

pub(super) type Outcome<T = Value> = Result<T, Stop>;
type Locals<'a> = Vec<(&'a str, Value)>;

#[derive(Clone)]
struct Closure<'a> {
    /// The list of parameters, which `#(…)` lacks.
    parameters: Option<&'a Form<'a>>,
    body: &'a [Form<'a>],
    captured: Locals<'a>,
}

#[derive(Default)]
pub(super) struct Machine<'a> {
    pub globals: FxHashMap<&'a str, Value>,
    /// The maps that `defattrs` has named.
    pub named: FxHashMap<String, Value>,
    pub sheet: Sheet,
    locals: Locals<'a>,
    closures: Vec<Closure<'a>>,
    steps: usize,
    depth: usize,
}

impl<'a> Machine<'a> {
    pub fn spend(&mut self, steps: usize) -> Outcome<()> {
        self.steps = self.steps.saturating_add(steps);
        let limit = |offset| past_limit(offset, "4,000,000 steps of evaluation");
        if self.steps > MAX_STEPS { Err(Stop::Limit(limit)) } else { Ok(()) }
    }

    /// The value of the last form.
    pub fn run(&mut self, forms: &'a [Form<'a>]) -> Outcome {
        forms.iter().try_fold(Value::Nil, |_, form| self.evaluate(form))
    }

    fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        self.spend(1)?;
        if self.depth >= MAX_NESTING {
            return Err(Stop::Limit(too_deep));
        }
        self.depth += 1;
        let outcome = work(self);
        self.depth -= 1;
        outcome
    }

    fn evaluate(&mut self, form: &'a Form<'a>) -> Outcome {
        let outcome = match self.nested(|machine| machine.shape(&form.shape)) {
            Ok(value) if value.depth() > MAX_NESTING => Err(Stop::Limit(too_deep)),
            outcome => outcome,
        };
        outcome.map_err(|stop| Stop::Placed(stop.at(form.offset)))
    }

    fn each(&mut self, forms: &'a [Form<'a>]) -> Outcome<Vec<Value>> {
        forms.iter().map(|form| self.evaluate(form)).collect()
    }

    fn shape(&mut self, shape: &'a Shape<'a>) -> Outcome {
        Ok(match shape {
            Shape::Constant(value) => value.clone(),
            Shape::Symbol(name) => self.look_up(name)?,
            Shape::Vector(forms) => Value::list(self.each(forms)?),
            Shape::Map(forms) => Value::Map(Items::new(self.each(forms)?)),
            Shape::Set(forms) => Value::Set(Items::new(self.each(forms)?)),
            Shape::Shorthand(call) => self.close(None, std::slice::from_ref(call))?,
            Shape::Foreign(sign) => return Err(Stop::Unsupported(format!("Clojure's `{sign}`"))),
            Shape::Call(forms) => {
                let Some((head, rest)) = forms.split_first() else { return Ok(Value::list([])) };
                if let Shape::Symbol(name) = head.shape
                    && let Some(value) = self.special(name, rest)?
                {
                    return Ok(value);
                }
                let (function, arguments) = (self.evaluate(head)?, self.each(rest)?);
                self.call(&function, &arguments)?
            }
        })
    }

    fn look_up(&mut self, name: &str) -> Outcome {
        self.spend(self.locals.len() / 8)?;
        let local = self.locals.iter().rfind(|(local, _)| *local == name).map(|(_, value)| value);
        if let Some(value) = local.or_else(|| self.globals.get(name)) {
            return Ok(value.clone());
        }
        let short = name.strip_prefix("clojure.string/").map_or(name.into(), |name| format!("str/{name}"));
        let mut builtins = library::NAMES.split_whitespace().chain(boxes::NAMES.split_whitespace());
        match builtins.any(|known| known == short) {
            true => Ok(Value::Builtin(short.into())),
            false => Err(Stop::Unsupported(format!("`{name}`"))),
        }
    }

    pub fn call(&mut self, function: &Value, arguments: &[Value]) -> Outcome {
        self.spend(arguments.iter().chain([function]).map(Value::weight).fold(0, usize::saturating_add))?;
        let result = self.nested(|machine| match (function, arguments) {
            (Value::Builtin(name), _) if boxes::NAMES.split_whitespace().any(|known| known == &**name) => {
                machine.draw(name, arguments)
            }
            (Value::Builtin(name), _) => machine.library(name, arguments),
            (Value::Closure(index), _) => machine.enter(machine.closures[*index].clone(), arguments),
            (Value::Keyword(_), [map, default @ ..]) => {
                Ok(map.get(function).or(default.first()).cloned().unwrap_or_default())
            }
            (Value::Map(_) | Value::Set(_) | Value::List(_), [key]) => {
                Ok(function.get(key).cloned().unwrap_or_default())
            }
            _ => Err(function.mismatch("a function").into()),
        })?;
        self.spend(result.weight()).map(|()| result)
    }

    fn close(&mut self, parameters: Option<&'a Form<'a>>, body: &'a [Form<'a>]) -> Outcome {
        self.spend(self.locals.len() + 4)?;
        self.closures.push(Closure { parameters, body, captured: self.locals.clone() });
        Ok(Value::Closure(self.closures.len() - 1))
    }

    fn enter(&mut self, closure: Closure<'a>, arguments: &[Value]) -> Outcome {
        self.spend(closure.captured.len())?;
        let outer = std::mem::replace(&mut self.locals, closure.captured);
        match closure.parameters {
            Some(parameters) => self.bind(parameters, Value::list(arguments.to_vec()))?,
            None => {
                self.locals.extend(["%1", "%2", "%3"].into_iter().zip(arguments.iter().cloned()));
                self.locals.push(("%", arguments.first().cloned().unwrap_or_default()));
            }
        }
        let outcome = self.run(closure.body);
        self.locals = outer;
        outcome
    }

    /// Binds a name, `[a b & rest]` or `{:keys [a b]}`.
    fn bind(&mut self, pattern: &'a Form<'a>, value: Value) -> Outcome<()> {
        self.spend(if matches!(pattern.shape, Shape::Symbol(_)) { 1 } else { value.weight() })?;
        match &pattern.shape {
            Shape::Symbol(name) => self.locals.push((name, value)),
            Shape::Vector(patterns) => {
                let (mut values, mut patterns) = (value.elements()?.into_iter(), patterns.iter());
                while let Some(pattern) = patterns.next() {
                    match (&pattern.shape, patterns.as_slice()) {
                        (Shape::Symbol("&"), [rest]) => {
                            return self.nested(|machine| machine.bind(rest, Value::list(values)));
                        }
                        _ => {
                            self.nested(|machine| machine.bind(pattern, values.next().unwrap_or_default()))?
                        }
                    }
                }
            }
            Shape::Map(forms)
                if let [Form { shape: Shape::Constant(Value::Keyword(keys)), .. }, names] = &forms[..]
                    && let ("keys", Shape::Vector(names)) = (&**keys, &names.shape) =>
            {
                for name in names {
                    let Shape::Symbol(key) = name.shape else {
                        return Err("expected a name".to_owned().into());
                    };
                    self.spend(value.weight())?;
                    self.locals.push((key, value.attribute(key).cloned().unwrap_or_default()));
                }
            }
            _ => return Err(Stop::Placed(unknown(pattern.offset, "this kind of binding"))),
        }
        Ok(())
    }

    /// The forms that decide for themselves what to evaluate. `None` for any other name.
    fn special(&mut self, name: &'a str, forms: &'a [Form<'a>]) -> Outcome<Option<Value>> {
        let shapes = (forms.first().map(|form| &form.shape), forms.get(1..).unwrap_or_default());
        Ok(Some(match (name, shapes) {
            ("def", (Some(Shape::Symbol(name)), [value] | [_, value])) => {
                let value = self.evaluate(value)?;
                self.globals.insert(name, value);
                Value::Nil
            }
            ("defn" | "defn-", (Some(Shape::Symbol(name)), rest)) => {
                let function = self.function(rest)?;
                self.globals.insert(name, function);
                Value::Nil
            }
            ("fn", _) => self.function(forms)?,
            ("let" | "doseq" | "for" | "dotimes", (Some(Shape::Vector(bindings)), body))
                if bindings.len() % 2 == 0 =>
            {
                let mut results = Vec::new();
                self.comprehend(name, bindings, body, &mut results)?;
                if name == "for" { Value::list(results) } else { results.pop().unwrap_or_default() }
            }
            ("if" | "if-not", (_, branches @ ([_] | [_, _]))) => {
                let branch = usize::from(self.evaluate(&forms[0])?.is_true() != (name == "if"));
                self.run(branches.get(branch..=branch).unwrap_or_default())?
            }
            ("when" | "when-not", (Some(_), body)) => {
                let applies = self.evaluate(&forms[0])?.is_true() == (name == "when");
                self.run(if applies { body } else { &[] })?
            }
            ("cond" | "and" | "or", _) => self.first_that_decides(name, forms)?,
            ("do", _) => self.run(forms)?,
            // Only the string functions can be required, and they are always there.
            ("comment" | "require", _) => Value::Nil,
            (
                "def" | "defn" | "defn-" | "let" | "doseq" | "for" | "dotimes" | "if" | "if-not" | "when"
                | "when-not",
                _,
            ) => {
                return Err(format!("this `{name}` has a part missing or too many").into());
            }
            _ => return Ok(None),
        }))
    }

    fn function(&mut self, forms: &'a [Form<'a>]) -> Outcome {
        match forms {
            [Form { shape: Shape::Constant(Value::Text(_)), .. }, parameters, body @ ..]
            | [parameters, body @ ..]
                if matches!(parameters.shape, Shape::Vector(_)) =>
            {
                self.close(Some(parameters), body)
            }
            _ => Err(Stop::Unsupported("a function without one plain list of parameters".into())),
        }
    }

    fn first_that_decides(&mut self, name: &str, forms: &'a [Form<'a>]) -> Outcome {
        let mut value = if name == "and" { Value::Bool(true) } else { Value::Nil };
        for clause in forms.chunks(if name == "cond" { 2 } else { 1 }) {
            value = self.evaluate(&clause[0])?;
            if value.is_true() != (name == "and") {
                return clause.get(1).map_or(Ok(value), |then| self.evaluate(then));
            }
        }
        Ok(if name == "cond" { Value::Nil } else { value })
    }

    /// Runs `body` for every combination of the bindings. Under `let` each name has just one value.
    fn comprehend(
        &mut self,
        name: &str,
        bindings: &'a [Form<'a>],
        body: &'a [Form<'a>],
        results: &mut Vec<Value>,
    ) -> Outcome<()> {
        let [pattern, source, rest @ ..] = bindings else {
            results.push(self.run(body)?);
            return Ok(());
        };
        let outer = self.locals.len();
        let source = self.evaluate(source)?;
        if matches!(&pattern.shape, Shape::Constant(Value::Keyword(word)) if &**word == "when") {
            let go_on = |machine: &mut Self| machine.comprehend(name, rest, body, results);
            return if source.is_true() { self.nested(go_on) } else { Ok(()) };
        }
        let values = match name {
            "let" => vec![source],
            "dotimes" => self.library("range", &[source])?.elements()?,
            _ => source.elements()?,
        };
        for value in values {
            self.bind(pattern, value)?;
            self.nested(|machine| machine.comprehend(name, rest, body, results))?;
            self.locals.truncate(outer);
        }
        Ok(())
    }
}
