//! Rust's own Unicode tables, as strings for the export to search. Udon's are older, and differ.

pub(super) fn table(name: &str) -> String {
    let changed_by = |change: fn(char) -> String| {
        ('\0'..=char::MAX).filter(move |&symbol| !change(symbol).chars().eq([symbol]))
    };
    let upper: fn(char) -> String = |symbol| symbol.to_uppercase().collect();
    let lower: fn(char) -> String = |symbol| symbol.to_lowercase().collect();
    // The characters that change, and then what each becomes, with commas between.
    let mapping = |change: fn(char) -> String| {
        let symbols: String = changed_by(change).collect();
        symbols.chars().fold(symbols.clone(), |table, symbol| table + "," + &change(symbol))
    };
    match name {
        "upper" => mapping(upper),
        "lower" => mapping(lower),
        "alphabetic" => boundaries(char::is_alphabetic),
        "numeric" => boundaries(char::is_numeric),
        "uppercase" => boundaries(char::is_uppercase),
        "lowercase" => boundaries(char::is_lowercase),
        // The standard library shows these two properties only by how it lowers a final sigma.
        "cased" => boundaries(|symbol| format!("{symbol}Σ").to_lowercase().ends_with('ς')),
        "case_ignorable" => boundaries(|symbol| {
            format!("A{symbol}Σ").to_lowercase().ends_with('ς')
                && !format!("{symbol}Σ").to_lowercase().ends_with('ς')
        }),
        _ => unreachable!("there is no table `{name}`"),
    }
}

/// The characters at which a property starts or stops holding, in order.
fn boundaries(holds: fn(char) -> bool) -> String {
    let mut held = false;
    ('\0'..=char::MAX)
        .filter(|&symbol| std::mem::replace(&mut held, holds(symbol)) != held)
        .collect()
}
