//! The hash that names are filed under. It ignores ASCII case, and is a polynomial, so that the
//! hash of a name with one slip undone follows from the name's own in a few steps.

const BASE: u64 = 0x9e37_79b9_7f4a_7c15;

fn digit(byte: u8) -> u64 {
    u64::from(byte.to_ascii_lowercase())
}

fn append(hash: u64, byte: u8) -> u64 {
    hash.wrapping_mul(BASE).wrapping_add(digit(byte))
}

/// The hash of the name that `parts` make up.
pub fn of(parts: &[&str]) -> u64 {
    parts.iter().fold(0, |hash, part| part.bytes().fold(hash, append))
}

/// Visits the hash of `name`, and of all that one insertion, deletion, change or swap makes of it.
pub fn one_edit_away(name: &str, mut visit: impl FnMut(u64)) {
    const ALPHABET: &[u8] = b"abcdefghijklmnopqrstuvwxyz0123456789_.-/:";
    let bytes = name.as_bytes();
    // For each position: the hash of the rest, and what a hash is multiplied by to stand before it.
    let mut tails = vec![(0u64, 1u64); bytes.len() + 1];
    for (at, &byte) in bytes.iter().enumerate().rev() {
        let (hash, shift) = tails[at + 1];
        tails[at] = (digit(byte).wrapping_mul(shift).wrapping_add(hash), shift.wrapping_mul(BASE));
    }
    let then_from = |head: u64, at: usize| head.wrapping_mul(tails[at].1).wrapping_add(tails[at].0);
    let mut head = 0;
    for (at, &byte) in bytes.iter().enumerate() {
        visit(then_from(head, at + 1));
        if let Some(&next) = bytes.get(at + 1) {
            visit(then_from(append(append(head, next), byte), at + 2));
        }
        for &other in ALPHABET {
            visit(then_from(append(head, other), at));
            if other != byte.to_ascii_lowercase() {
                visit(then_from(append(head, other), at + 1));
            }
        }
        head = append(head, byte);
    }
    visit(head);
    ALPHABET.iter().for_each(|&other| visit(append(head, other)));
}
