//! Checks inspector settings against their fields' types.

use super::objects::Placed;
use super::{Member, Resolver, members};
use crate::world::description::Literal;
use crate::{Diagnostic, ObjectId, Setting, Value};
use sanuki_schema::{ClassId, ClassKind, Kind, Scalar, Shape, Source, Type};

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
                if let Some(value) = self.value(&field.setting, &member.table.ty, &field.name) {
                    self.assign(placed.id, member, value);
                }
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

    fn value(&mut self, setting: &Setting, ty: &Type, field: &str) -> Option<Value> {
        match (ty.shape, &setting.literal) {
            (Shape::One, _) => self.element(setting, &ty.kind, field),
            (_, Literal::List(items)) => {
                // Collected in two steps so that every bad element is reported.
                let values: Vec<_> =
                    items.iter().map(|item| self.element(item, &ty.kind, field)).collect();
                values.into_iter().collect::<Option<_>>().map(Value::List)
            }
            _ => self.wrong_type(setting, field, "a list in square brackets"),
        }
    }

    fn element(&mut self, setting: &Setting, kind: &Kind, field: &str) -> Option<Value> {
        match (kind, &setting.literal) {
            (Kind::Scalar(scalar), literal) => scalar_value(*scalar, literal)
                .or_else(|| self.wrong_type(setting, field, &expectation(*scalar))),
            (Kind::Enum(table), Literal::Text(name)) => {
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
            (Kind::Enum(table), _) => self.wrong_type(
                setting,
                field,
                &format!("the name of a `{}` in quotes", table.name),
            ),
            (Kind::OptionalLink(_), Literal::Text(path)) if path.is_empty() => {
                Some(Value::Link(None))
            }
            (Kind::Link(class) | Kind::OptionalLink(class), Literal::Text(path)) => {
                let object = self.object_named(setting, path)?;
                self.link(setting, object, *class).map(|id| Value::Link(Some(id)))
            }
            (Kind::Link(_) | Kind::OptionalLink(_), _) => {
                self.wrong_type(setting, field, "the path of an object in quotes")
            }
        }
    }

    fn object_named(&mut self, setting: &Setting, path: &str) -> Option<ObjectId> {
        let object = self.wiring.by_path.get(path).copied();
        if object.is_none() {
            let objects = std::mem::take(&mut self.wiring.objects);
            let mistake = Diagnostic::new(&setting.place, format!("there is no object \"{path}\""));
            self.unknown(mistake, path, objects.iter().map(|object| object.path.as_str()));
            self.wiring.objects = objects;
        }
        object
    }

    fn link(&mut self, setting: &Setting, object: ObjectId, class: ClassId) -> Option<u32> {
        let wanted = &self.schema[class];
        let wired = &self.wiring.objects[object.index()];
        let found = match wanted.kind {
            ClassKind::Object => Some(object.0),
            _ => wired
                .components
                .clone()
                .find(|&id| self.schema.extends(self.wiring.components[id as usize].class, class)),
        };
        if found.is_none() && !self.incomplete.contains(&object) {
            let (path, name) = (&wired.path, &wanted.name);
            let mistake = Diagnostic::new(&setting.place, format!("\"{path}\" has no `{name}`"));
            self.mistakes.push(match wanted.kind {
                ClassKind::Handle => mistake.help(format!(
                    "a `{name}` exists only while the world runs; set this field in code"
                )),
                _ => mistake
                    .help(format!("add `[objects.{path:?}.{name}]`, or link to another object")),
            });
        }
        found
    }

    fn wrong_type(&mut self, setting: &Setting, field: &str, expected: &str) -> Option<Value> {
        let found = match &setting.literal {
            Literal::Bool(flag) => flag.to_string(),
            Literal::Int(number) => number.to_string(),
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
        (Scalar::Char, Literal::Text(text)) => {
            text.parse().ok().map(Value::Char).filter(Value::fits_udon)
        }
        (Scalar::F32, _) => single(literal).map(|number| Value::Float(number.into())),
        (Scalar::F64, _) => double(literal).map(Value::Float),
        (_, Literal::Int(number)) => {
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
        Literal::Int(number) => Some(number as f64),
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
