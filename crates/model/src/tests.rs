use super::*;

/// Random content, and the same as a string with `(` and `)` for emphasis and `[` and `]` for strong text.
fn sample(random: &mut fastrand::Rng) -> (Content, String) {
    let (mut out, mut shown, mut closers) = (Builder::default(), String::new(), Vec::new());
    for _ in 0..random.usize(..30) {
        match random.u8(..5) {
            0 => {
                out.open(Kind::Emphasis);
                shown.push('(');
                closers.push(')');
            }
            1 => {
                out.open(Kind::Strong);
                shown.push('[');
                closers.push(']');
            }
            2 => {
                out.text("é");
                shown.push('é');
            }
            _ => {
                out.close();
                shown.extend(closers.pop());
            }
        }
    }
    shown.extend(closers.into_iter().rev());
    (out.finish().0, shown)
}

fn show(nodes: Nodes) -> String {
    let is_strong = |element: Element| matches!(element.kind(), Kind::Strong);
    let part = |event| match event {
        Event::Text(text) => text,
        Event::Open(element) => ["(", "["][usize::from(is_strong(element))],
        Event::Close(element) => [")", "]"][usize::from(is_strong(element))],
    };
    nodes.events().map(part).collect()
}

#[test]
fn content_reads_back_as_it_was_written_however_it_is_moved() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..2000 {
        let (content, shown) = sample(&mut random);
        assert_eq!(show(content.nodes()), shown);

        let mut out = Builder::default();
        out.text("a");
        out.open(Kind::Span);
        out.copy(content.nodes());
        assert_eq!(show(out.children()), shown);
        assert_eq!(show(out.take_children().nodes()), shown);
        assert_eq!(show(out.children()), "a");

        let cuts: Vec<_> = content.nodes().elements().map(Element::place).filter(|_| random.bool()).collect();
        let parts = content.split(&cuts);
        assert_eq!(parts.len(), cuts.len() + 1);
        assert_eq!(String::from_iter(parts.iter().map(|part| show(part.nodes()))), shown);
    }
}

#[test]
fn replacing_takes_whole_elements_and_leaves_the_rest() {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..2000 {
        let (mut content, shown) = sample(&mut random);
        let (mut expected, mut depth) = (String::new(), 0);
        for c in shown.chars() {
            match c {
                '[' if depth == 0 => expected += "(x)",
                _ if depth == 0 => expected.push(c),
                _ => {}
            }
            depth += i32::from(c == '[') - i32::from(c == ']');
        }
        let replacement = || Builder::build(|out| out.text_in(Kind::Emphasis, "x"));
        content.replace(|element| matches!(element.kind(), Kind::Strong).then(replacement));
        assert_eq!(show(content.nodes()), expected);
    }
}
