use super::*;
use bindery_base::diagnostic::SourceFile;
use bindery_base::python::{computed_part, is_unknown};
use bindery_mutation::mutate;

const SAMPLE: &str = "import os  # it's\nv = '1.' \"4\"; a = b = f'{{v}} {v}'\nl: list = ['x',\n  r'\\y']\n\
    l += ('z',)\nl.append(v + '\\xe9')\nt = {'k': (1.20, None), 'c': os.sep}\nif os.name:\n    b = 'other'\n\
    def setup(app):\n    v = '''local\n'''\n    app.add_object_type('flag', rolename='f')\n";

fn read(text: &str) -> Result<Module, Diagnostic> {
    Module::read(&Span::whole(&SourceFile::new("/conf.py", text)), Vec::new())
}

fn variables(text: &str) -> Node {
    read(text).unwrap().variables.finish(&Span::of_path("".as_ref()))
}

/// The items of a list, with `?` after one that is possible, and alone for one that is unknown.
fn items(list: &Node) -> String {
    let shown = |item: &Node| [item.text().unwrap_or(""), if item.tag.is_some() { "?" } else { "" }].concat();
    if is_unknown(list) { "?".into() } else { Vec::from_iter(list.items().iter().map(shown)).join(" ") }
}

#[test]
fn literals_are_read_and_the_rest_is_marked() {
    let variables = variables(SAMPLE);
    let get = |name| variables.get(name).unwrap();
    assert_eq!((get("v").text().unwrap(), get("a").text().unwrap()), ("1.4", "{v} 1.4"));
    assert_eq!(items(get("l")), "x \\y z 1.4é");
    assert_eq!(get("t").items_at("k")[0].text().unwrap(), "1.20");
    let computed = |name| computed_part(get(name)).map(Span::line);
    assert_eq!([computed("l"), computed("t"), computed("b")], [None, Some(7), Some(9)]);
    let module = read(SAMPLE).unwrap();
    let arguments = &module.calls(".add_object_type").next().unwrap().arguments;
    assert_eq!(Vec::from_iter(arguments.iter().map(items)), ["flag", "f"]);
}

#[test]
fn whatever_may_change_a_list_leaves_its_mark() {
    for (code, expected) in [
        ("if not tags.has('x'): l.append('b'); l.append('c')", "a b c"),
        (
            "tags.add('x')\nif 'x' not in tags:\n  l = []\nelif False:\n  l = ['n']\nelse:\n  l += ['b']",
            "a b",
        ),
        ("if __name__ == '__main__':\n  if u:\n    l.clear()\nl = [*l, 'b']\nl.remove('a')", "b"),
        ("m = l\nm.append('b')\nprint(l)\nfor x in l:\n  pass", "a b"),
        ("def f(l):\n  l.append('b')\ndef g():\n  l = []\n  l.append('c')", "a"),
        ("if u:\n  l = ['a', 'b']\nelse:\n  l.append('c')", "a b? c?"),
        ("l += ['b'] if u else []", "a b?"),
        ("try:\n  import x\nexcept ImportError:\n  l.append('b')", "a b?"),
        ("def f():\n  l.append('b')\nl = ['c']", "c b?"),
        ("def setup(app):\n  app.config.l += ['b']\n  app.config['l'].append('c')", "a b? c?"),
        ("m = []\ndef f():\n  m.append('b')\nf()\nl = l + m", "a b?"),
        ("x = 'b'\nif u: x = 'c'\nl.append(x)", "a ?"),
        ("x = 'b'\nwhile u:\n  l.append(x)\n  x = 'c'", "a ?"),
        ("x = 'b'\n[l.append(x) for x in u]", "a ?"),
        ("fill(into=l)", "a? ?"),
        ("l[:] = u", "a? ?"),
        ("def f(app):\n  m = app.config.l\n  m.pop()", "a? ?"),
        ("def f():\n  global l\n  l = []", "a? ?"),
        ("setattr(c, 'l', [])", "a? ?"),
        ("from m import (k, n as l)", "?"),
        ("k, l = u", "?"),
    ] {
        let variables = variables(&format!("l = ['a']\n{code}\n"));
        let list = &variables.entries().unwrap().iter().find(|pair| pair.key == "l").unwrap().node;
        assert_eq!(items(list), expected, "{code}");
    }
}

#[test]
fn only_what_can_set_any_variable_is_opaque() {
    let is_opaque = |code| read(code).unwrap().opaque.is_some();
    for code in ["from m import *", "exec(t)", "exec(t, globals())", "globals()[k] = 1", "locals().update(t)"]
    {
        assert!(is_opaque(code), "{code}");
    }
    for code in ["from os.path import *", "exec(t, about)", "if 'a' in globals(): f(**locals())", "vars(a)"] {
        assert!(!is_opaque(code), "{code}");
    }
}

#[test]
fn a_value_cannot_grow_without_end() {
    for step in ["a = a + a\n", "a = [a]\n", "a = f'{a}{a}'\n", "a += a\n"] {
        let variables = variables(&format!("a = 'x'\n{}", step.repeat(5000)));
        assert!(computed_part(&variables.entries().unwrap()[0].node).is_some(), "{step}");
    }
}

#[test]
fn any_text_is_a_module_or_an_error() {
    let mut random = fastrand::Rng::with_seed(13);
    for _ in 0..3000 {
        let text = mutate(&mut random, SAMPLE);
        assert!(read(&text).err().is_none_or(|error| !error.span.text().is_empty()), "{text}");
    }
}
