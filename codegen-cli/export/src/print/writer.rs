//! Lines, indentation and blocks.

use crate::refusal::At;

const WIDTH: usize = 120;
const INDENT: &str = "    ";

/// Marks a place where a long line may be broken, in place of a space.
pub(super) const BREAK: char = '\u{1}';

#[derive(Default)]
pub(super) struct Writer {
    pub(super) text: String,
    /// For each line, the Rust that it comes from.
    pub(super) places: Vec<Option<At>>,
    pub(super) at: Option<At>,
    pub(super) depth: usize,
    wants_gap: bool,
}

impl Writer {
    /// Leaves a blank line here, unless a block starts or ends here.
    pub(super) fn gap(&mut self) {
        self.wants_gap = !self.text.is_empty() && !self.text.ends_with("{\n");
    }

    pub(super) fn line(&mut self, text: &str) {
        if std::mem::take(&mut self.wants_gap) {
            self.text.push('\n');
            self.places.push(None);
        }
        let (mut depth, mut rest) = (self.depth, text);
        while !rest.is_empty() {
            let end = break_point(rest, WIDTH.saturating_sub(depth * INDENT.len()).max(WIDTH / 2));
            (0..depth).for_each(|_| self.text += INDENT);
            self.text.extend(
                rest[..end]
                    .chars()
                    .map(|symbol| if symbol == BREAK { ' ' } else { symbol })
                    .chain(['\n']),
            );
            self.places.push(self.at);
            (depth, rest) = (self.depth + 1, rest.get(end + 1..).unwrap_or_default());
        }
    }

    pub(super) fn open(&mut self, header: &str) {
        self.line(header);
        self.line("{");
        self.depth += 1;
    }

    pub(super) fn close(&mut self, trailer: &str) {
        (self.depth, self.wants_gap) = (self.depth - 1, false);
        self.line(&format!("}}{trailer}"));
    }

    /// A doc comment. Its text stays text, whatever is in it.
    pub(super) fn docs(&mut self, lines: &[String]) {
        let escape = |line: &String| {
            let is_break =
                |symbol: char| symbol.is_control() || matches!(symbol, '\u{2028}' | '\u{2029}');
            line.replace('&', "&amp;")
                .replace('<', "&lt;")
                .replace('>', "&gt;")
                .replace(is_break, " ")
        };
        match lines {
            [] => {}
            [only] => self.line(&format!("/// <summary>{}</summary>", escape(only))),
            _ => {
                self.line("/// <summary>");
                lines.iter().for_each(|line| self.line(format!("/// {}", escape(line)).trim_end()));
                self.line("/// </summary>");
            }
        }
    }
}

/// Where the first line of `text` ends: at the last of the least nested marks that fit.
fn break_point(text: &str, width: usize) -> usize {
    if text.len() <= width {
        return text.len();
    }
    let (mut depth, mut best) = (0_i32, None);
    for (position, symbol) in text.char_indices() {
        depth += i32::from(symbol == '(') - i32::from(symbol == ')');
        match best {
            Some((_, end)) if position > width => return end,
            _ if symbol == BREAK
                && best.is_none_or(|(least, end)| depth <= least || end < width / 3) =>
            {
                best = Some((depth, position))
            }
            _ => {}
        }
    }
    best.map_or(text.len(), |(_, end)| end)
}
