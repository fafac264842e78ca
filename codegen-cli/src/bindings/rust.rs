//! The binding tables as Rust constants that need no crate.

use super::tsmp::Row;
use super::{Bindings, Callable, Class, Field, NetworkId, Placed, Pool, Slot};
use crate::output::MARK;
use proc_macro2::Literal;
use quote::quote;

impl Bindings<'_> {
    pub fn to_rust(&self) -> String {
        let number = |value: usize| Literal::usize_unsuffixed(value);
        let format = number(self.format as usize);
        let pools = self
            .pools
            .iter()
            .map(|Pool { class, slots }| (class, number(*slots)))
            .map(|(class, slots)| quote!((#class, #slots)));
        let slots = self.slots.iter().map(
            |Slot {
                 slot: Placed { object, .. },
                 holder: Placed { object: holder, class },
                 field,
             }| { quote!((#object, #holder, #class, #field)) },
        );
        let start_order =
            self.start_order.iter().map(|Placed { object, class }| quote!((#object, #class)));
        let network_ids = self.network_ids.iter().map(|NetworkId { object, id, .. }| {
            let id = number(*id as usize);
            quote!((#object, #id))
        });
        let synced = self.classes.iter().flat_map(|Class { name: class, synced, .. }| {
            synced.iter().map(move |Field { name, ty, .. }| quote!((#class, #name, #ty)))
        });
        let callables =
            self.classes.iter().flat_map(|Class { name: class, network_callables, .. }| {
                network_callables.iter().map(move |Callable { name, rate, params }| {
                    let rate = number(usize::from(*rate));
                    quote!((#class, #name, #rate, &[#(#params),*]))
                })
            });
        let [sends, receives] = [&self.tsmp.send, &self.tsmp.receive].map(|rows| {
            rows.iter().map(|Row { object, network_id, name, ty, .. }| {
                let (id, hash) = (
                    number((*network_id).into()),
                    Literal::u32_unsuffixed(sanuki_wire::stable_hash(name)),
                );
                quote!((#object, #id, #name, #hash, #ty))
            })
        });
        let file = syn::parse_quote! {
            /// The version of these tables' layout.
            pub const FORMAT: u32 = #format;
            /// Class, number of slots.
            pub const POOLS: &[(&str, usize)] = &[#(#pools),*];
            /// Slot, holder's object, holder's class, field.
            pub const SLOTS: &[(&str, &str, &str, &str)] = &[#(#slots),*];
            /// Object, class.
            pub const START_ORDER: &[(&str, &str)] = &[#(#start_order),*];
            /// Object, id.
            pub const NETWORK_IDS: &[(&str, u32)] = &[#(#network_ids),*];
            /// Class, field, type.
            pub const SYNCED_FIELDS: &[(&str, &str, &str)] = &[#(#synced),*];
            /// Class, method, calls a second, parameter types.
            pub const NETWORK_CALLABLES: &[(&str, &str, u8, &[&str])] = &[#(#callables),*];
            /// Object, network ID, the text that is hashed, its hash, type.
            pub const TSMP_SENDS: &[(&str, u16, &str, u32, &str)] = &[#(#sends),*];
            /// The same.
            pub const TSMP_RECEIVES: &[(&str, u16, &str, u32, &str)] = &[#(#receives),*];
        };
        format!("// {MARK}.\n\n{}", prettyplease::unparse(&file))
    }
}
