use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use sanuki_schema::{ClassId, limits::MAX_FILE_BYTES};
use std::io::{self, Read};
use std::{fs::File, ops::Range, path::Path};

/// Where a mistake is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Place {
    /// Nowhere that can be shown: the description was built in code.
    #[default]
    Nowhere,
    /// These bytes of the file being read.
    Bytes(Range<usize>),
    /// A marked field of a class, by its position in the class's table.
    Field(ClassId, usize),
}

/// One mistake.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// What is wrong.
    pub message: String,
    /// Where.
    pub place: Place,
    /// What to do about it.
    pub help: Option<String>,
}

impl Diagnostic {
    /// A mistake with no advice yet.
    pub fn new(place: &Place, message: impl Into<String>) -> Self {
        Self { message: message.into(), place: place.clone(), help: None }
    }

    /// Adds advice.
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Advises the candidate nearest to `name`, or lists the candidates if none is near and they are few.
    pub fn suggest<'a>(
        self,
        name: &str,
        candidates: impl IntoIterator<Item = &'a str, IntoIter: Clone>,
    ) -> Self {
        const LISTED: usize = 12;
        let candidates = candidates.into_iter();
        if let Some(near) = sanuki_schema::nearest(name, candidates.clone()) {
            return self.help(format!("did you mean `{near}`?"));
        }
        let listed: Vec<String> =
            candidates.take(LISTED + 1).map(|name| format!("`{name}`")).collect();
        match listed.len() {
            1..=LISTED => self.help(format!("the choices are {}", listed.join(", "))),
            _ => self,
        }
    }

    /// The mistake in rustc's style, with its line if `file` is what [`Place::Bytes`] refers to.
    pub fn render(&self, file: Option<&SourceFile>, styled: bool) -> String {
        const LONGEST: usize = 4_000;
        let cut = if self.message.chars().count() > LONGEST { "…" } else { "" };
        let title = format!("{:.LONGEST$}{cut}", self.message);
        let mut group = Group::with_title(Level::ERROR.primary_title(title));
        if let (Place::Bytes(bytes), Some(file)) = (&self.place, file) {
            let mark = AnnotationKind::Primary.span(bytes.clone());
            group = group.element(Snippet::source(&file.text).path(&file.name).annotation(mark));
        }
        group = group.elements(self.help.iter().map(|help| Level::HELP.message(help)));
        if styled { Renderer::styled() } else { Renderer::plain() }.render(&[group])
    }
}

/// A text file that diagnostics can quote.
#[derive(Clone, Debug)]
pub struct SourceFile {
    /// What to call it.
    pub name: String,
    /// Its contents, as rustc would read them: no byte-order mark, and LF for CRLF.
    pub text: String,
}

impl SourceFile {
    /// Wraps text that is already in memory.
    pub fn new(name: impl Into<String>, text: &str) -> Self {
        Self { name: name.into(), text: text.trim_start_matches('\u{feff}').replace("\r\n", "\n") }
    }

    /// Reads a UTF-8 file, and refuses one over the size limit.
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let name = path.display().to_string();
        let failure = |cause: &dyn std::fmt::Display| {
            Diagnostic::new(&Place::Nowhere, format!("cannot read {name}: {cause}"))
        };
        let file = File::open(path).map_err(|error| failure(&error))?;
        if file.metadata().map_err(|error| failure(&error))?.len() > MAX_FILE_BYTES {
            return Err(failure(&format_args!(
                "it is over the limit of {} MiB",
                MAX_FILE_BYTES >> 20
            )));
        }
        match io::read_to_string(file.take(MAX_FILE_BYTES)) {
            Ok(text) => Ok(Self::new(name, &text)),
            Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                Err(failure(&error).help("save the file as UTF-8"))
            }
            Err(error) => Err(failure(&error)),
        }
    }
}
