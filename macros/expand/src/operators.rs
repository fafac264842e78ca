//! Gives a value type the Rust operator for each `#[member(operator = ..)]` function.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use sanuki_syntax::{Form, PlainMember, operator_trait};
use syn::{FnArg, Path, ReturnType};

pub(crate) fn expand(
    class: &Path,
    PlainMember { member, sig, .. }: &PlainMember,
) -> Option<TokenStream> {
    let (Form::Operator(symbol), ReturnType::Type(_, output)) = (&member.form, &sig.output) else {
        return None;
    };
    let name = operator_trait(symbol, sig.inputs.len())?;
    let spell = |tokens: TokenStream| crate::rewrite::name_self(class, tokens);
    let mut operands = sig.inputs.iter().map(|input| match input {
        FnArg::Receiver(_) => class.to_token_stream(),
        FnArg::Typed(typed) => spell(typed.ty.to_token_stream()),
    });
    let (left, right, output) =
        (operands.next()?, operands.next(), spell(output.to_token_stream()));
    let (function, operator, method) =
        (&sig.ident, format_ident!("{name}"), format_ident!("{}", name.to_lowercase()));

    let Some(right) = right else {
        return Some(quote! {
            impl ::core::ops::#operator for #left {
                type Output = #output;

                fn #method(self) -> #output {
                    #class::#function(self)
                }
            }
        });
    };
    if name == "PartialEq" {
        return Some(quote! {
            impl ::core::cmp::PartialEq<#right> for #left {
                fn eq(&self, other: &#right) -> bool {
                    #class::#function(::core::clone::Clone::clone(self), ::core::clone::Clone::clone(other))
                }
            }
        });
    }
    let assigning = (left.to_string() == output.to_string()).then(|| {
        let (operator, method) =
            (format_ident!("{operator}Assign"), format_ident!("{method}_assign"));
        quote! {
            impl ::core::ops::#operator<#right> for #left {
                fn #method(&mut self, other: #right) {
                    *self = #class::#function(::core::clone::Clone::clone(self), other);
                }
            }
        }
    });
    Some(quote! {
        impl ::core::ops::#operator<#right> for #left {
            type Output = #output;

            fn #method(self, other: #right) -> #output {
                #class::#function(self, other)
            }
        }

        #assigning
    })
}
