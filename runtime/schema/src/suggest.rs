/// The candidate that `name` is most likely a misspelling of.
///
/// ```
/// assert_eq!(sanuki_schema::nearest("roundms", ["label", "round_ms"]), Some("round_ms"));
/// assert_eq!(sanuki_schema::nearest("colour", ["label", "round_ms"]), None);
/// ```
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Comparing costs the product of the lengths, and nobody mistypes a name this long.
    const LONGEST: usize = 256;
    if name.len() > LONGEST {
        return None;
    }
    let name = name.to_lowercase();
    let tolerance = name.chars().count().div_ceil(3);
    candidates
        .into_iter()
        .filter(|candidate| candidate.len() <= LONGEST)
        .map(|candidate| (strsim::osa_distance(&name, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= tolerance)
        .min()
        .map(|(_, candidate)| candidate)
}
