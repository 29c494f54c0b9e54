use super::*;
use bindery_base::diagnostic::Span;

#[test]
fn arguments_read_back_as_they_were_quoted() {
    let mut random = fastrand::Rng::with_seed(31);
    let atoms = ["a", "é", " ", "=", "'", "`", "\"", "/", ">"];
    for _ in 0..3000 {
        let mut value =
            || String::from_iter((0..random.usize(..5)).map(|_| atoms[random.usize(..atoms.len())]));
        let (first, second) = (value(), value());
        let quoted = |value: &str| format!("\"{}\"", value.replace('"', "\\\""));
        let mut call = Written::new("", false, Span::of_path("/a".as_ref()));
        read_arguments(&format!("{} bare link-to = {}", quoted(&first), quoted(&second)), &mut call);
        assert_eq!(call.arguments, [first, "bare".into()]);
        assert_eq!(call.options, [("link-to".into(), second)]);
    }
}

#[test]
fn a_fence_ends_only_at_one_as_long_and_of_its_kind() {
    let fenced: Vec<_> =
        lines("a\n````md\n```\n~~~~\n````\n```b``` c\n> ~~~\n").map(|line| line.is_fenced).collect();
    assert_eq!(fenced, [false, true, true, true, true, false, true]);
}
