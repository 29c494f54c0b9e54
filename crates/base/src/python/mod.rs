//! Python's expressions, as far as their values can be told without running anything. `conf.py` and the conditions
//! of `only` and `ifconfig` are written in them.

mod expression;
mod tokens;
mod value;

pub use expression::{Names, condition, evaluate};
pub use tokens::{Kind, Line, Token, lines, split};
pub use value::{computed_part, either, is_certain, is_unknown, possibly, sum, truth, unknown};
