//! Whether some text is a CSS colour, and so can go into a style sheet as it is.

const FUNCTIONS: [&str; 9] = ["rgb", "rgba", "hsl", "hsla", "hwb", "lab", "lch", "oklab", "oklch"];
const UNITS: [&str; 6] = ["", "%", "deg", "grad", "rad", "turn"];

/// The named colours of CSS Color 4.
const NAMES: &str = "aliceblue antiquewhite aqua aquamarine azure beige bisque black blanchedalmond blue \
    blueviolet brown burlywood cadetblue chartreuse chocolate coral cornflowerblue cornsilk crimson cyan \
    darkblue darkcyan darkgoldenrod darkgray darkgreen darkgrey darkkhaki darkmagenta darkolivegreen \
    darkorange darkorchid darkred darksalmon darkseagreen darkslateblue darkslategray darkslategrey \
    darkturquoise darkviolet deeppink deepskyblue dimgray dimgrey dodgerblue firebrick floralwhite \
    forestgreen fuchsia gainsboro ghostwhite gold goldenrod gray green greenyellow grey honeydew hotpink \
    indianred indigo ivory khaki lavender lavenderblush lawngreen lemonchiffon lightblue lightcoral \
    lightcyan lightgoldenrodyellow lightgray lightgreen lightgrey lightpink lightsalmon lightseagreen \
    lightskyblue lightslategray lightslategrey lightsteelblue lightyellow lime limegreen linen magenta \
    maroon mediumaquamarine mediumblue mediumorchid mediumpurple mediumseagreen mediumslateblue \
    mediumspringgreen mediumturquoise mediumvioletred midnightblue mintcream mistyrose moccasin navajowhite \
    navy oldlace olive olivedrab orange orangered orchid palegoldenrod palegreen paleturquoise \
    palevioletred papayawhip peachpuff peru pink plum powderblue purple rebeccapurple red rosybrown \
    royalblue saddlebrown salmon sandybrown seagreen seashell sienna silver skyblue slateblue slategray \
    slategrey snow springgreen steelblue tan teal thistle tomato turquoise violet wheat white whitesmoke \
    yellow yellowgreen";

/// Accepts `#0b5cad`, `teal`, and functions of plain numbers such as `oklch(50% 0.1 250)`.
pub fn is_colour(text: &str) -> bool {
    let text = text.trim().to_ascii_lowercase();
    if let Some(digits) = text.strip_prefix('#') {
        return matches!(digits.len(), 3 | 4 | 6 | 8)
            && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    }
    let Some((function, arguments)) = text.strip_suffix(')').and_then(|call| call.split_once('(')) else {
        return NAMES.split(' ').any(|name| name == text);
    };
    let arguments: Vec<&str> = arguments.split([' ', ',', '/']).filter(|part| !part.is_empty()).collect();
    FUNCTIONS.contains(&function)
        && matches!(arguments.len(), 3 | 4)
        && arguments.into_iter().all(is_quantity)
}

fn is_quantity(text: &str) -> bool {
    let is_number = |number: &str| number.parse().is_ok_and(f64::is_finite);
    text == "none" || UNITS.iter().any(|unit| text.strip_suffix(unit).is_some_and(is_number))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_colours_from_other_text() {
        assert_eq!(NAMES.split(' ').count(), 148);
        for text in
            ["#abc", "#0B5CAD", " Teal", "rgb(1, 2, 3)", "hsl(20deg 50% 40% / .5)", "oklch(.5 0 none)"]
        {
            assert!(is_colour(text), "{text}");
        }
        for text in ["", "#abcde", "0b5cad", "bleu", "rgb(1 2)", "url(1 2 3)", "red;}", "rgb(1 2 3);a(4)"] {
            assert!(!is_colour(text), "{text}");
        }
    }
}
