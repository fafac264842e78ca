//! Checks inspector settings against their fields' types.

use super::objects::Placed;
use super::{Member, Resolver, members};
use crate::world::description::{FieldSpec, Literal};
use crate::world::placing::OBJECT_KEYS;
use crate::{Diagnostic, Setting, Value};
use sanuki_schema::{EnumTable, Kind, Scalar, Shape, Source, Type};

impl Resolver<'_> {
    pub(super) fn apply_settings(&mut self, placed: &Placed<'_>) {
        let schema = self.schema;
        let class = self.class_of(placed.id);
        let name = &schema[class].name;
        let members: Vec<Member<'_>> = members(schema, class).collect();
        let settable = || members.iter().filter(|member| member.table.source == Source::Inspector);

        let mut misspelt = Vec::new();
        for field in &placed.spec.fields {
            if let Some(member) = settable().rfind(|member| member.table.name == field.name) {
                if let Some(value) = self.value(field, &member.table.ty) {
                    self.assign(placed.id, member, value);
                }
                continue;
            }
            if field.name == "enabled" {
                let enabled = self.scalar(&field.setting, Scalar::Bool, "enabled");
                self.wiring.components[placed.id.index()].enabled =
                    enabled != Some(Value::Bool(false));
                continue;
            }
            let mistake = Diagnostic::new(
                &field.place,
                format!("`{name}` has no inspector field `{}`", field.name),
            );
            let names = settable().map(|member| member.table.name.as_str());
            match members
                .iter()
                .find(|member| member.table.name == field.name)
                .map(|member| member.table.source)
            {
                Some(Source::Pool) => self.mistakes.push(
                    mistake.help("a `#[wire_pool]` field is filled for you; remove this line"),
                ),
                Some(_) => self.mistakes.push(mistake.help("mark the field `#[inspector]`")),
                None if OBJECT_KEYS.contains(&field.name.as_str()) => self.mistakes.push(mistake.help(
                    "this key describes the object; move it to the object's own table, whose header ends before the class",
                )),
                None if !self.schema[self.wiring.components[placed.id.index()].class].is_shipped() && sanuki_schema::nearest(&field.name, names.clone()).is_none() => {
                    self.mistakes.push(mistake.help("if it has such a field, mark that `#[inspector]`"))
                }
                None => {
                    misspelt.extend(sanuki_schema::nearest(&field.name, names.clone()));
                    self.unknown(mistake.help("mark the field `#[inspector]`"), &field.name, names);
                }
            }
        }

        for member in settable().filter(|member| is_required(&member.table.ty)) {
            let field = member.table.name.as_str();
            if !placed.spec.fields.iter().any(|set| set.name == field) && !misspelt.contains(&field)
            {
                let message =
                    format!("`{name}` on \"{}\" is missing its link `{field}`", placed.object.path);
                let help =
                    format!("add `{field} = \"path/of/an/object\"`, or make the field an `Option`");
                self.mistakes.push(Diagnostic::new(&placed.spec.place, message).help(help));
            }
        }
    }

    fn value(&mut self, field: &FieldSpec, ty: &Type) -> Option<Value> {
        let is_path = matches!(ty.kind, Kind::Link(_) | Kind::OptionalLink(_) | Kind::Callback);
        let items = match (ty.shape, &field.setting.literal) {
            (Shape::One, _) => return self.element(field, &field.setting, &ty.kind),
            (_, Literal::List(items)) => &items[..],
            (_, Literal::Text(_)) if is_path => std::slice::from_ref(&field.setting),
            _ => return self.wrong_type(&field.setting, &field.name, "a list in square brackets"),
        };
        let items = if is_path { self.write_out_ranges(items)? } else { items.to_vec() };
        // Collected in two steps so that every bad element is reported.
        let values: Vec<_> = items.iter().map(|item| self.element(field, item, &ty.kind)).collect();
        values.into_iter().collect::<Option<_>>().map(Value::List)
    }

    fn element(&mut self, field: &FieldSpec, setting: &Setting, kind: &Kind) -> Option<Value> {
        let expected = match (kind, &setting.literal) {
            (Kind::Scalar(scalar), _) => return self.scalar(setting, *scalar, &field.name),
            (Kind::Enum(table), Literal::Text(name)) => return self.variant(setting, table, name),
            (Kind::OptionalLink(_), Literal::Text(path)) if path.is_empty() => {
                return Some(Value::Link(None));
            }
            (Kind::Link(class) | Kind::OptionalLink(class), Literal::Text(path)) => {
                return self.link(&setting.place, &field.scope, path, *class);
            }
            (Kind::Callback, Literal::Text(text)) => {
                return self.callback(&setting.place, &field.scope, text);
            }
            (Kind::Enum(table), _) => format!("the name of a `{}` in quotes", table.name),
            (Kind::Link(_) | Kind::OptionalLink(_), _) => {
                "the path of an object in quotes".to_owned()
            }
            (Kind::Callback, _) => {
                "a path and a method, as in \"Arena/Clock.start_round\"".to_owned()
            }
        };
        self.wrong_type(setting, &field.name, &expected)
    }

    fn scalar(&mut self, setting: &Setting, scalar: Scalar, key: &str) -> Option<Value> {
        scalar_value(scalar, &setting.literal)
            .or_else(|| self.wrong_type(setting, key, &expectation(scalar)))
    }

    fn variant(&mut self, setting: &Setting, table: &EnumTable, name: &str) -> Option<Value> {
        let position = table.variants.iter().position(|variant| variant == name);
        if position.is_none() {
            let mistake = Diagnostic::new(
                &setting.place,
                format!("`{}` has no variant `{name}`", table.name),
            );
            self.unknown(mistake, name, table.variants.iter().map(String::as_str));
        }
        Some(Value::Int(position? as i128))
    }

    pub(super) fn triple(&mut self, setting: Option<&Setting>, key: &str) -> Option<[f32; 3]> {
        match self.scalar(setting?, Scalar::Vector3, key)? {
            Value::Vector([x, y, z, _]) => Some([x, y, z]),
            _ => None,
        }
    }

    pub(super) fn layer(&mut self, setting: &Setting) -> Option<u8> {
        match setting.literal {
            Literal::Int(layer @ 0..32) | Literal::Counter(layer @ 0..32) => Some(layer as u8),
            _ => self.wrong_type(setting, "layer", "a whole number from 0 to 31"),
        }
    }

    fn wrong_type<T>(&mut self, setting: &Setting, field: &str, expected: &str) -> Option<T> {
        let found = match &setting.literal {
            Literal::Bool(flag) => flag.to_string(),
            Literal::Int(number) | Literal::Counter(number) => number.to_string(),
            Literal::Float(number) => format!("{number:?}"),
            Literal::Text(_) => "text".to_owned(),
            Literal::List(_) => "this list".to_owned(),
            Literal::Other(what) => (*what).to_owned(),
        };
        self.mistakes.push(Diagnostic::new(
            &setting.place,
            format!("`{field}` takes {expected}, not {found}"),
        ));
        None
    }
}

pub(super) fn is_required(ty: &Type) -> bool {
    matches!(ty, Type { shape: Shape::One, kind: Kind::Link(_) })
}

fn scalar_value(scalar: Scalar, literal: &Literal) -> Option<Value> {
    match (scalar, literal) {
        (Scalar::Bool, Literal::Bool(flag)) => Some(Value::Bool(*flag)),
        (Scalar::String | Scalar::Url, Literal::Text(text)) => Some(Value::Text(text.clone())),
        (Scalar::String, Literal::Counter(number)) => Some(Value::Text(number.to_string())),
        (Scalar::Char, Literal::Text(text)) => {
            text.parse().ok().map(Value::Char).filter(Value::fits_udon)
        }
        (Scalar::F32, _) => single(literal).map(|number| Value::Float(number.into())),
        (Scalar::F64, _) => double(literal).map(Value::Float),
        (_, Literal::Int(number) | Literal::Counter(number)) => {
            scalar.range()?.contains(number).then_some(Value::Int(*number))
        }
        (_, Literal::List(items)) => {
            let mut vector = [0.0; 4];
            match (scalar, items.len()) {
                (Scalar::Color, 3) => vector[3] = 1.0,
                (Scalar::Color32, 3) => vector[3] = 255.0,
                (Scalar::Vector2, 2) | (Scalar::Vector3, 3) => {}
                (Scalar::Vector4 | Scalar::Quaternion | Scalar::Color | Scalar::Color32, 4) => {}
                _ => return None,
            }
            for (component, item) in vector.iter_mut().zip(items) {
                if scalar == Scalar::Color32 {
                    scalar_value(Scalar::U8, &item.literal)?;
                }
                *component = single(&item.literal)?;
            }
            Some(Value::Vector(vector))
        }
        _ => None,
    }
}

fn double(literal: &Literal) -> Option<f64> {
    match *literal {
        Literal::Float(number) => Some(number),
        Literal::Int(number) | Literal::Counter(number) => Some(number as f64),
        _ => None,
    }
}

fn single(literal: &Literal) -> Option<f32> {
    let number = double(literal)?;
    Some(number as f32).filter(|single| single.is_finite() == number.is_finite())
}

fn expectation(scalar: Scalar) -> String {
    if let Some(range) = scalar.range() {
        return format!("a whole number from {} to {}", range.start(), range.end());
    }
    match scalar {
        Scalar::Bool => "`true` or `false`",
        Scalar::Char => "one character up to U+FFFF in quotes",
        Scalar::String | Scalar::Url => "text in quotes",
        Scalar::Vector2 => "`[x, y]`",
        Scalar::Vector3 => "`[x, y, z]`",
        Scalar::Vector4 | Scalar::Quaternion => "`[x, y, z, w]`",
        Scalar::Color => "`[r, g, b]` or `[r, g, b, a]`",
        Scalar::Color32 => "`[r, g, b]` or `[r, g, b, a]` with whole numbers from 0 to 255",
        Scalar::F32 => "a number that fits an `f32`",
        _ => "a number",
    }
    .to_owned()
}
