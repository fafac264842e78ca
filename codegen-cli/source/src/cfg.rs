//! Evaluates `cfg` predicates as a plain build of the world would.

use crate::project::{CrateId, Project};
use cargo_platform::{Cfg, CfgExpr};
use proc_macro2::TokenStream;

/// A predicate that does not parse is false here, and rustc's to explain.
pub(crate) fn holds(project: &Project, id: CrateId, predicate: &TokenStream) -> bool {
    predicate.to_string().parse().is_ok_and(|expr| evaluate(project, id, &expr))
}

fn evaluate(project: &Project, id: CrateId, expr: &CfgExpr) -> bool {
    match expr {
        CfgExpr::Not(inner) => !evaluate(project, id, inner),
        CfgExpr::All(parts) => parts.iter().all(|part| evaluate(project, id, part)),
        CfgExpr::Any(parts) => parts.iter().any(|part| evaluate(project, id, part)),
        CfgExpr::Value(Cfg::Name(name)) if matches!(name.as_str(), "test" | "doc" | "doctest") => {
            false
        }
        CfgExpr::Value(Cfg::KeyPair(key, feature)) if key.as_str() == "feature" => {
            project.features(id).is_some_and(|features| features.contains(feature))
        }
        CfgExpr::Value(option) => project.platform().contains(option),
        CfgExpr::True => true,
        CfgExpr::False => false,
    }
}
