//! Searching text where the standard library is slow.

/// The place of the first byte that `is_wanted`, which must be a plain comparison or a few of them.
/// `memchr` does this for at most three bytes.
#[inline]
pub fn find(bytes: &[u8], is_wanted: impl Fn(u8) -> bool) -> Option<usize> {
    // With no early exit, the compiler tests a whole block at once.
    let is_in = |block: &[u8; 16]| block.iter().fold(false, |any, &byte| any | is_wanted(byte));
    let (blocks, _) = bytes.as_chunks();
    let start = match (blocks.iter().position(is_in), bytes.last_chunk()) {
        (None, Some(last)) if !is_in(last) => return None,
        (block, _) => 16 * block.unwrap_or(blocks.len()),
    };
    Some(start + bytes[start..].iter().position(|&byte| is_wanted(byte))?)
}

/// Like [`str::contains`], which is slow for a run of one character, such as `!!!`.
pub fn contains(text: &str, part: &str) -> bool {
    memchr::memmem::find(text.as_bytes(), part.as_bytes()).is_some()
}
