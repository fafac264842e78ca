//! Walks over a body's tokens, which works inside macros and on code that does not parse.

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};

/// Replaces `keyword` wherever it means the method's own `self` or `Self`.
pub(super) fn replace(
    tokens: TokenStream,
    keyword: &str,
    with: &dyn Fn(Span) -> TokenStream,
) -> TokenStream {
    replaced(&tokens, keyword, with).unwrap_or(tokens)
}

/// `None` if there was nothing to replace, so that untouched groups keep their exact spans.
fn replaced(
    tokens: &TokenStream,
    keyword: &str,
    with: &dyn Fn(Span) -> TokenStream,
) -> Option<TokenStream> {
    if tokens.is_empty() {
        return None;
    }
    let mut input = tokens.clone().into_iter().peekable();
    let (mut output, mut changed) = (Vec::new(), false);
    while let Some(token) = input.next() {
        match &token {
            TokenTree::Ident(word) => match word.to_string().as_str() {
                "self" if is_path_separator(input.peek()) => output.push(token),
                text if text == keyword => {
                    output.extend(with(word.span()));
                    changed = true;
                }
                // An item declared in the body has a `Self` of its own.
                "impl" | "trait" | "struct" | "enum" | "mod" | "use"
                    if !follows_type_position(output.last()) =>
                {
                    output.push(token);
                    for token in input.by_ref() {
                        let ends_item = is_punct(Some(&token), ';')
                            || matches!(&token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace);
                        output.push(token);
                        if ends_item {
                            break;
                        }
                    }
                }
                "stringify" if is_punct(input.peek(), '!') => {
                    output.push(token);
                    output.extend(input.by_ref().take(2));
                }
                _ => output.push(token),
            },
            TokenTree::Group(group) => {
                output.push(replaced(&group.stream(), keyword, with).map_or_else(
                    || token.clone(),
                    |inside| {
                        changed = true;
                        let mut rebuilt = Group::new(group.delimiter(), inside);
                        rebuilt.set_span(group.span());
                        rebuilt.into()
                    },
                ))
            }
            _ => output.push(token),
        }
    }
    changed.then(|| output.into_iter().collect())
}

/// Whether an `impl` after `previous` begins a type, as in `x: impl Fn(Self)`, and not an item.
fn follows_type_position(previous: Option<&TokenTree>) -> bool {
    [':', '&', '<', '>'].into_iter().any(|punct| is_punct(previous, punct))
}

fn is_punct(token: Option<&TokenTree>, char: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == char)
}

fn is_path_separator(token: Option<&TokenTree>) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == ':' && punct.spacing() == proc_macro2::Spacing::Joint)
}

/// Whether any statement mentions `self` twice. Only such a body can need a rewrite.
pub(super) fn repeats_self(statements: TokenStream) -> bool {
    let mut count = 0;
    statements.into_iter().any(|token| {
        count =
            if is_punct(Some(&token), ';') { 0 } else { count + mentions(token.into(), "self") };
        count > 1
    })
}

/// How many times a word occurs.
pub(super) fn mentions(tokens: TokenStream, word: &str) -> usize {
    tokens
        .into_iter()
        .map(|token| match token {
            TokenTree::Ident(ident) => usize::from(ident == word),
            TokenTree::Group(group) => mentions(group.stream(), word),
            _ => 0,
        })
        .sum()
}
