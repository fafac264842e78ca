//! The little that a `#[methods]` block needs to know of its struct.

use crate::class::{KINDS, SYNC_MODES};
use crate::{Class, Spelling};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, TokenStreamExt};
use sanuki_schema::{ClassKind, Scalar, SyncMode};
use syn::Ident;
use syn::parse::{Parse, ParseStream};

/// A class in brief. It prints as a row of words and parses back, which is how the struct's macro
/// hands it to the block's.
#[derive(Clone)]
pub struct Outline {
    /// What the class's instances are, or `None` for a value type.
    pub kind: Option<ClassKind>,
    /// How it shares its state.
    pub sync: SyncMode,
    /// Each field's name, and what its type is spelt like.
    pub fields: Vec<(String, FieldKind)>,
}

/// How a field behaves as the receiver of a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldKind {
    /// A `Link`, which has an accessor.
    Link,
    /// A number, `bool` or `char`, which is copied before the arguments are evaluated.
    Primitive,
    /// A `String` or one of the standard collections, which cannot be copied.
    Collection,
    /// Anything else.
    Other,
}

const FIELD_KINDS: [(&str, FieldKind); 4] = [
    ("link", FieldKind::Link),
    ("primitive", FieldKind::Primitive),
    ("collection", FieldKind::Collection),
    ("other", FieldKind::Other),
];

impl Class {
    /// The class in brief.
    pub fn outline(&self) -> Outline {
        let kind = |ty| match Spelling::of(ty) {
            Spelling::Link(_) => FieldKind::Link,
            Spelling::Scalar(Scalar::String) => FieldKind::Collection,
            Spelling::List(_) if matches!(ty, syn::Type::Path(_)) => FieldKind::Collection,
            Spelling::Scalar(scalar) if scalar.name().starts_with(char::is_lowercase) => {
                FieldKind::Primitive
            }
            _ if is_collection(ty) => FieldKind::Collection,
            _ => FieldKind::Other,
        };
        let fields =
            self.fields.iter().map(|field| (field.name.to_string(), kind(&field.ty))).collect();
        Outline { kind: self.kind, sync: self.sync, fields }
    }
}

fn is_collection(ty: &syn::Type) -> bool {
    const NAMES: [&str; 6] =
        ["BTreeMap", "BTreeSet", "BinaryHeap", "HashMap", "HashSet", "VecDeque"];
    let syn::Type::Path(path) = ty else { return false };
    path.path.segments.last().is_some_and(|last| NAMES.iter().any(|name| last.ident == name))
}

impl Outline {
    /// The kind of the field with this name, if there is one.
    pub fn field(&self, name: &Ident) -> Option<FieldKind> {
        let name = name.to_string();
        self.fields.iter().find(|(field, _)| *field == name).map(|(_, kind)| *kind)
    }
}

impl ToTokens for Outline {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        fn word<T: PartialEq>(words: &[(&str, T)], value: T) -> Ident {
            let (word, _) = words
                .iter()
                .find(|(_, meaning)| *meaning == value)
                .expect("every value has a word");
            Ident::new(word, Span::call_site())
        }
        tokens.append_all([word(&KINDS, self.kind), word(&SYNC_MODES, self.sync)]);
        for (name, kind) in &self.fields {
            tokens.append_all([quote::format_ident!("{name}"), word(&FIELD_KINDS, *kind)]);
        }
    }
}

impl Parse for Outline {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        fn word<T: Copy>(words: &[(&str, T)], input: ParseStream<'_>) -> syn::Result<T> {
            let written = input.parse::<Ident>()?.to_string();
            words
                .iter()
                .find(|(word, _)| *word == written)
                .map(|(_, value)| *value)
                .ok_or_else(|| input.error("not an outline"))
        }
        let mut outline = Self {
            kind: word(&KINDS, input)?,
            sync: word(&SYNC_MODES, input)?,
            fields: Vec::new(),
        };
        while !input.is_empty() {
            outline.fields.push((input.parse::<Ident>()?.to_string(), word(&FIELD_KINDS, input)?));
        }
        Ok(outline)
    }
}
