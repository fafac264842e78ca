//! Player ID strings, such as `Ann#3`, and lists of them.

/// The number after the last `#` of a player's ID string, or 0 if there is none.
///
/// ```
/// # use sanuki_kit::numeric_player_id;
/// assert_eq!(numeric_player_id("a#b#12"), 12);
/// assert_eq!(numeric_player_id("Ann"), 0);
/// ```
#[doc(alias = "GetNumericPlayerId")]
pub fn numeric_player_id(id: &str) -> i32 {
    match id.rsplit_once('#') {
        Some((_, digits)) if digits.chars().all(|digit| digit.is_ascii_digit()) => {
            digits.parse().unwrap_or(0)
        }
        _ => 0,
    }
}

/// Appends the IDs that `list` lacks, each once.
pub(crate) fn add_new(list: &mut Vec<String>, ids: &[String]) {
    for id in ids {
        if !list.contains(id) {
            list.push(id.clone());
        }
    }
}

/// The list with each ID at its first place only.
pub(crate) fn clean(ids: &[String]) -> Vec<String> {
    let mut cleaned = Vec::new();
    add_new(&mut cleaned, ids);
    cleaned
}

/// Whether one network event has room for these texts, and a few numbers.
pub(crate) fn fits_event(texts: &[String]) -> bool {
    const MOST_BYTES: usize = 15_000;
    const BYTES_BESIDE_EACH: usize = 8;
    texts.concat().len() + BYTES_BESIDE_EACH * texts.len() <= MOST_BYTES
}
