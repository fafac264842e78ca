//! `#[trans_sync]` and `#[trans_rpc]`.

use crate::attrs::{Written, bare_name, options_of, word};
use crate::{Errors, Field, Spelling};
use darling::FromMeta;
use sanuki_schema::{CANNOT_TRANSMIT, Direction, Scalar, Source, TransSync};
use syn::{Attribute, Expr, ExprLit, Ident, Lit, LitStr, Type, ext::IdentExt};

/// The options of a `#[trans_sync]` field.
pub struct Transmitted {
    /// As the tables have them.
    pub table: TransSync,
    /// `on_sent` as it was written.
    pub on_sent: Option<Ident>,
    enabled_by: Option<Ident>,
}

#[derive(Default, FromMeta)]
struct Options {
    key: Option<String>,
    direction: Option<Written>,
    priority: Option<Written>,
    send_on_change: Option<bool>,
    min_interval_ms: Option<u32>,
    enabled_by: Option<Written>,
    on_sent: Option<Written>,
}

const DIRECTIONS: [(&str, Direction); 3] =
    [("both", Direction::Both), ("send", Direction::Send), ("receive", Direction::Receive)];

impl Transmitted {
    pub(crate) fn read(
        attr: &Attribute,
        name: &Ident,
        ty: &Type,
        errors: &mut Errors,
    ) -> Option<Self> {
        let options: Options = options_of(attr, errors);
        if !may_transmit(ty) {
            errors.at(ty, CANNOT_TRANSMIT);
            return None;
        }
        let [enabled_by, on_sent] = [options.enabled_by, options.on_sent].map(|option| {
            let Written(value) = option?;
            let name = bare_name(&value).cloned();
            if name.is_none() {
                errors.at(value, "give a bare name, without quotes");
            }
            name
        });
        let priority = options.priority.and_then(|Written(value)| {
            let number =
                quote::ToTokens::to_token_stream(&value).to_string().replace([' ', '_'], "");
            number.parse().map_err(|_| errors.at(value, "a priority is a whole number")).ok()
        });
        let table = TransSync {
            key: options.key.filter(|key| !key.is_empty()).unwrap_or(name.unraw().to_string()),
            direction: options
                .direction
                .and_then(|value| word(&value.0, &DIRECTIONS, errors))
                .unwrap_or_default(),
            priority: priority.unwrap_or(0),
            send_on_change: options.send_on_change.unwrap_or(true),
            min_interval_ms: options.min_interval_ms.unwrap_or(0),
            enabled_by: None,
            on_sent: on_sent.as_ref().map(|name| name.unraw().to_string()),
        };
        Some(Self { table, on_sent, enabled_by })
    }
}

/// Whether the spelling leaves that open.
fn may_transmit(ty: &Type) -> bool {
    use Scalar::*;
    let is_single = |spelling| {
        matches!(
            spelling,
            Spelling::Unknown
                | Spelling::Scalar(Bool | I32 | F32 | Vector2 | Vector3 | Quaternion | String)
        )
    };
    match Spelling::of(ty) {
        Spelling::List(_) if matches!(ty, Type::Array(_)) => false,
        Spelling::List(item) => {
            is_single(Spelling::of(item)) || matches!(Spelling::of(item), Spelling::Scalar(U8))
        }
        single => is_single(single),
    }
}

/// Finds each `enabled_by` among the fields. Setup reads it without running any code, so its initial
/// value must be in plain sight.
pub(crate) fn resolve_switches(fields: &mut [Field], errors: &mut Errors) {
    for position in 0..fields.len() {
        let Some(name) =
            fields[position].transmitted.as_mut().and_then(|sent| sent.enabled_by.take())
        else {
            continue;
        };
        let switch = fields.iter().find(|field| {
            field.name == name
                && field.source == Source::Inspector
                && matches!(Spelling::of(&field.ty), Spelling::Scalar(Scalar::Bool))
        });
        let initial = match switch.map(|switch| &switch.init) {
            Some(None) => false,
            Some(Some(Expr::Lit(ExprLit { lit: Lit::Bool(flag), .. }))) => flag.value,
            _ => {
                errors.at(name, "name an `#[inspector]` `bool` of this struct, whose `#[init]`, if any, is `true` or `false`");
                continue;
            }
        };
        if let Some(sent) = &mut fields[position].transmitted {
            sent.table.enabled_by = Some((name.unraw().to_string(), initial));
        }
    }
}

/// The name that a `#[trans_rpc]` method has on the wire.
pub(crate) fn rpc_name(attr: &Attribute, method: &Ident, errors: &mut Errors) -> String {
    #[derive(Default, FromMeta)]
    struct RpcOptions {
        name: Option<LitStr>,
    }
    let RpcOptions { name } = options_of(attr, errors);
    name.map(|name| name.value())
        .filter(|name| !name.is_empty())
        .unwrap_or(method.unraw().to_string())
}
