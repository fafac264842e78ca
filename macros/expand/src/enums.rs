use proc_macro2::TokenStream;
use quote::quote;
use sanuki_syntax::Enum;
use syn::ext::IdentExt;

pub(crate) fn expand_enum(Enum { name, variants }: &Enum) -> TokenStream {
    let label = name.unraw().to_string();
    let labels = variants.iter().map(|variant| variant.unraw().to_string());
    let positions: Vec<u32> = (0..).take(variants.len()).collect();
    quote! {
        impl ::sanuki::__private::Data for #name {
            fn ty(_: &::sanuki::__private::ClassIds) -> ::sanuki::__private::Type {
                ::sanuki::__private::enum_type(#label, &[#(#labels),*])
            }

            fn to_value(&self) -> ::sanuki::__private::Value {
                #[allow(unreachable_patterns)]
                match self {
                    #(Self::#variants => ::sanuki::__private::Data::to_value(&#positions),)*
                    _ => ::core::unreachable!(),
                }
            }

            fn from_value(value: &::sanuki::__private::Value) -> Self {
                match <u32 as ::sanuki::__private::Data>::from_value(value) {
                    #(#positions => Self::#variants,)*
                    _ => value.mismatch(#label),
                }
            }
        }

        impl ::sanuki::__private::Element for #name {
            fn element_bytes(&self) -> ::core::option::Option<u32> {
                ::sanuki::__private::Scalar::I32.size()
            }
        }
    }
}
