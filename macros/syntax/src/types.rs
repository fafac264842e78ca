//! What a type's spelling alone says about it. Aliases hide this, so rustc has the last word.

use sanuki_schema::Scalar;
use syn::{GenericArgument, PathArguments, PathSegment, Type};

/// A type as written.
#[derive(Clone, Copy)]
pub enum Spelling<'a> {
    /// A type that Udon syncs.
    Scalar(Scalar),
    /// `Link<T>`, with the `T`.
    Link(&'a Type),
    /// `Vec<T>` or `[T; N]`, with the `T`.
    List(&'a Type),
    /// Something that Udon cannot sync, with what to use instead.
    Unsyncable(&'static str),
    /// A name that only resolving can explain.
    Unknown,
}

impl<'a> Spelling<'a> {
    /// Reads `ty`.
    pub fn of(ty: &'a Type) -> Self {
        let segment = match ty {
            Type::Group(group) => return Self::of(&group.elem),
            Type::Paren(paren) => return Self::of(&paren.elem),
            Type::Array(array) => return Self::List(&array.elem),
            Type::Reference(_) => {
                return Self::Unsyncable("a borrow; use an owned type, such as `String` or `Vec`");
            }
            Type::Tuple(_) => return Self::Unsyncable("a tuple; sync its parts separately"),
            Type::Path(path) => path.path.segments.last(),
            _ => None,
        };
        let Some(segment) = segment else { return Self::Unknown };
        match (segment.ident.to_string().as_str(), generic_argument(segment)) {
            ("Link", Some(target)) => Self::Link(target),
            ("Vec", Some(element)) => Self::List(element),
            ("Option", Some(_)) => Self::Unsyncable("an `Option`; sync a `bool` beside the value"),
            ("usize" | "isize", None) => Self::Unsyncable("a pointer-sized integer; use `i32`"),
            ("u128" | "i128", None) => Self::Unsyncable("a 128-bit integer; use `i64`"),
            (name, None) => Scalar::named(name).map_or(Self::Unknown, Self::Scalar),
            _ => Self::Unknown,
        }
    }

    /// The error for syncing this type, if its spelling rules that out.
    pub(crate) fn sync_error(self) -> Option<String> {
        let reason = match self {
            Self::Unsyncable(reason) => reason,
            Self::Link(_) => "a link; sync an index into a list of links, or a player's id",
            Self::List(element) => match Self::of(element) {
                Self::List(_) => "a list of lists; flatten it",
                element => return element.sync_error(),
            },
            Self::Scalar(_) | Self::Unknown => return None,
        };
        Some(format!("Udon cannot sync {reason}"))
    }
}

/// The `T` in `Name<T>`.
pub(crate) fn generic_argument(segment: &PathSegment) -> Option<&Type> {
    match &segment.arguments {
        PathArguments::AngleBracketed(list) => match list.args.first() {
            Some(GenericArgument::Type(ty)) if list.args.len() == 1 => Some(ty),
            _ => None,
        },
        _ => None,
    }
}
