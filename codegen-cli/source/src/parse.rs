//! Parses one file. syn recurses once for each level of the code, so its depth is checked first.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree, token_stream};
use sanuki_schema::limits::{MAX_BRACKETS, MAX_RUN_OF_TOKENS};

/// The keywords that a closure can follow.
const BEFORE_EXPRESSIONS: [&str; 12] = [
    "async", "become", "break", "const", "if", "in", "match", "move", "mut", "return", "while",
    "yield",
];

pub(crate) fn parse(text: &str) -> syn::Result<syn::File> {
    // rustc skips a first line such as `#!/usr/bin/env cargo`. Blanks keep the places of the rest.
    let blanked;
    let text = match text.split_once('\n') {
        Some((first, rest)) if first.starts_with("#!/") => {
            blanked = format!("{:1$}\n{rest}", "", first.len());
            &blanked
        }
        _ => text,
    };
    let tokens: TokenStream = text.parse().map_err(|error: proc_macro2::LexError| {
        let message = "a bracket, quote or comment is unmatched here, or a character is not Rust; is the file cut short?";
        syn::Error::new(error.span(), message)
    })?;
    check_depth(tokens.clone())?;
    syn::parse2(tokens)
}

/// The tokens between one pair of brackets. Code nests without brackets too, as in `a + b + c` and
/// `else if`, but no deeper than the run of tokens that it takes.
struct Level {
    tokens: token_stream::IntoIter,
    /// The runs that this level is inside, together.
    outer: usize,
    run: usize,
    /// What a comma does not end: each `<` that is open, as in `A<B, C<`, and each closure, as in `|a, b| |c,`.
    angles: usize,
    closures: usize,
    last: Last,
}

#[derive(Clone, Copy, PartialEq)]
enum Last {
    Name,
    /// A literal or brackets, or the first half of a `<<` that follows one.
    Value,
    Braces,
    AttributeMark,
    /// The first half of `=>`.
    JointEquals,
    /// The first half of `->`.
    JointMinus,
    Other,
}

fn check_depth(tokens: TokenStream) -> syn::Result<()> {
    let mut open = vec![Level::new(tokens, 0)];
    while let Some(level) = open.last_mut() {
        let Some(token) = level.tokens.next() else {
            open.pop();
            continue;
        };
        level.count(&token);
        let depth = level.outer + level.run;
        if depth > MAX_RUN_OF_TOKENS {
            let message = format!(
                "this expression or type is over the limit of {MAX_RUN_OF_TOKENS} tokens in a row; split it up"
            );
            return Err(syn::Error::new(token.span(), message));
        }
        if let TokenTree::Group(group) = token {
            if open.len() > MAX_BRACKETS {
                let message = format!("brackets nest over the limit of {MAX_BRACKETS} levels");
                return Err(syn::Error::new(group.span_open(), message));
            }
            open.push(Level::new(group.stream(), depth));
        }
    }
    Ok(())
}

impl Level {
    fn new(tokens: TokenStream, outer: usize) -> Self {
        Self {
            tokens: tokens.into_iter(),
            outer,
            run: 0,
            angles: 0,
            closures: 0,
            last: Last::Other,
        }
    }

    fn count(&mut self, token: &TokenTree) {
        let last = std::mem::replace(&mut self.last, Last::Other);
        match token {
            TokenTree::Group(_) if last == Last::AttributeMark => return,
            TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => {
                self.last = Last::Braces
            }
            TokenTree::Group(_) | TokenTree::Literal(_) => self.last = Last::Value,
            TokenTree::Ident(word) => {
                // Any other word after braces begins the next item or statement.
                if last == Last::Braces && word != "else" && word != "as" && word != "in" {
                    (self.run, self.angles, self.closures) = (0, 0, 0);
                }
                if !BEFORE_EXPRESSIONS.iter().any(|keyword| word == keyword) {
                    self.last = Last::Name;
                }
            }
            TokenTree::Punct(mark) => match (mark.as_char(), last) {
                ('#', _) | ('!', Last::AttributeMark) => {
                    if last == Last::Braces {
                        (self.run, self.angles, self.closures) = (0, 0, 0);
                    }
                    self.last = Last::AttributeMark;
                    return;
                }
                (';', _) | ('>', Last::JointEquals) => {
                    (self.run, self.angles, self.closures) = (0, 0, 0)
                }
                (',', _) => self.run = self.angles + self.closures,
                ('<', Last::Value) if mark.spacing() == Spacing::Joint => self.last = Last::Value,
                ('|', Last::Name | Last::Value) | ('<', Last::Value) | ('>', Last::JointMinus) => {}
                ('|', _) => self.closures += 1,
                ('<', _) => self.angles += 1,
                ('>', _) => self.angles = self.angles.saturating_sub(1),
                ('=', _) if mark.spacing() == Spacing::Joint => self.last = Last::JointEquals,
                ('-', _) if mark.spacing() == Spacing::Joint => self.last = Last::JointMinus,
                _ => {}
            },
        }
        self.run += 1;
    }
}
