//! An `impl` block, read more leniently than syn reads one.

use proc_macro2::TokenStream;
use quote::{ToTokens, TokenStreamExt};
use syn::parse::{Parse, ParseStream};
use syn::{
    Attribute, Block, Expr, Generics, ImplItem, ItemImpl, Path, Signature, Stmt, Token, Type,
    Visibility, braced, token,
};

/// An `impl` block whose functions may lack bodies.
///
/// Parsing one leaves the bodies as tokens. That is quicker, and a body that is half typed still
/// reaches the editor.
#[derive(Clone)]
pub struct ImplBlock {
    /// The block's attributes.
    pub attrs: Vec<Attribute>,
    /// Its generic parameters.
    pub generics: Generics,
    /// The trait that it implements.
    pub trait_: Option<Path>,
    /// The type that it is for.
    pub self_ty: Type,
    /// Its contents.
    pub entries: Vec<Entry>,
}

/// An item in an [`ImplBlock`].
#[derive(Clone)]
pub enum Entry {
    /// A method or an associated function.
    Function(Box<Function>),
    /// A constant, a type or a macro call.
    Other(Box<ImplItem>),
}

/// A function in an [`ImplBlock`].
#[derive(Clone)]
pub struct Function {
    /// Its attributes.
    pub attrs: Vec<Attribute>,
    /// Its visibility.
    pub vis: Visibility,
    /// Its signature.
    pub sig: Signature,
    /// Its body, unless it ends in a semicolon.
    pub body: Option<Block>,
}

impl Parse for ImplBlock {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let mut attrs = input.call(Attribute::parse_outer)?;
        input.parse::<Token![impl]>().map_err(|error| {
            syn::Error::new(error.span(), "this attribute goes on an `impl` block")
        })?;
        let mut generics: Generics = input.parse()?;
        let (trait_, self_ty) = match (input.parse()?, input.parse::<Option<Token![for]>>()?) {
            (Type::Path(name), Some(_)) => (Some(name.path), input.parse()?),
            (self_ty, _) => (None, self_ty),
        };
        generics.where_clause = input.parse()?;

        let content;
        braced!(content in input);
        attrs.extend(
            content
                .call(Attribute::parse_inner)?
                .into_iter()
                .map(|attr| Attribute { style: syn::AttrStyle::Outer, ..attr }),
        );
        let mut entries = Vec::new();
        while !content.is_empty() {
            entries.push(if begins_function(&content) {
                Entry::Function(content.parse()?)
            } else {
                Entry::Other(content.parse()?)
            });
        }
        Ok(Self { attrs, generics, trait_, self_ty, entries })
    }
}

/// Whether `fn` comes before anything that would make the item something else.
fn begins_function(input: ParseStream<'_>) -> bool {
    let mut cursor = input.cursor();
    while let Some((token, next)) = cursor.token_tree() {
        match token {
            proc_macro2::TokenTree::Ident(word) if word == "fn" => return true,
            proc_macro2::TokenTree::Punct(punct) if punct.as_char() != '#' => break,
            _ => cursor = next,
        }
    }
    false
}

impl Parse for Function {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let (attrs, vis, sig) =
            (input.call(Attribute::parse_outer)?, input.parse()?, input.parse()?);
        if input.parse::<Option<Token![;]>>()?.is_some() {
            return Ok(Self { attrs, vis, sig, body: None });
        }
        let content;
        let brace_token: token::Brace = braced!(content in input);
        let stmts = vec![Stmt::Expr(Expr::Verbatim(content.parse()?), None)];
        Ok(Self { attrs, vis, sig, body: Some(Block { brace_token, stmts }) })
    }
}

impl Entry {
    /// What an `impl` of a trait has for this item if it leaves it out.
    pub fn provided(item: syn::TraitItem) -> Option<Self> {
        match item {
            syn::TraitItem::Fn(syn::TraitItemFn {
                attrs, sig, default: body @ Some(_), ..
            }) => {
                let vis = Visibility::Inherited;
                Some(Self::Function(Box::new(Function { attrs, vis, sig, body })))
            }
            // One without a value does not parse as an item of an `impl`.
            syn::TraitItem::Const(constant) => {
                syn::parse2(constant.to_token_stream()).ok().map(Self::Other)
            }
            _ => None,
        }
    }
}

impl From<ItemImpl> for ImplBlock {
    fn from(item: ItemImpl) -> Self {
        let entry = |item| match item {
            ImplItem::Fn(item) => Entry::Function(Box::new(Function {
                attrs: item.attrs,
                vis: item.vis,
                sig: item.sig,
                body: Some(item.block),
            })),
            ImplItem::Verbatim(tokens) => syn::parse2(tokens.clone()).map_or_else(
                |_| Entry::Other(Box::new(ImplItem::Verbatim(tokens))),
                Entry::Function,
            ),
            other => Entry::Other(Box::new(other)),
        };
        Self {
            attrs: item.attrs,
            generics: item.generics,
            trait_: item.trait_.map(|(path, _)| path),
            self_ty: *item.self_ty,
            entries: item.items.into_iter().map(entry).collect(),
        }
    }
}

impl ToTokens for ImplBlock {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self { attrs, generics, trait_, self_ty, entries } = self;
        let (trait_, where_clause) = (trait_.iter(), &generics.where_clause);
        tokens.extend(quote::quote!(#(#attrs)* impl #generics #(#trait_ for)* #self_ty #where_clause { #(#entries)* }));
    }
}

impl ToTokens for Entry {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        match self {
            Self::Function(function) => function.to_tokens(tokens),
            Self::Other(item) => item.to_tokens(tokens),
        }
    }
}

impl ToTokens for Function {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.append_all(&self.attrs);
        self.vis.to_tokens(tokens);
        self.sig.to_tokens(tokens);
        match &self.body {
            Some(body) => body.to_tokens(tokens),
            None => <Token![;]>::default().to_tokens(tokens),
        }
    }
}
