//! Statements, as the loops and branches that a person would write.

use super::Site;
use super::declarations::Declarations;
use super::expressions::Precedence;
use super::words::{first_free, keywords, lower};
use super::writer::{BREAK, Writer};
use crate::ir::{Base, Expr, Label, Method, Op, Stmt, StmtKind, Type, VarId, ends_in_jump};
use crate::tree::{Arithmetic, Comparison};
use rustc_hash::FxHashSet;
use std::sync::LazyLock;

static KEYWORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| keywords().collect());

/// Writes one method's body.
pub(super) struct Body<'b, 'p, 'n, 's> {
    site: &'b mut Site<'p, 'n, 's>,
    out: &'b mut Writer,
    method: &'b Method,
    declarations: Declarations,
    /// The names of the variables in scope.
    taken: FxHashSet<String>,
}

impl<'b, 'p, 'n, 's> Body<'b, 'p, 'n, 's> {
    /// Names the parameters, which the method's header needs.
    pub(super) fn new(
        site: &'b mut Site<'p, 'n, 's>,
        out: &'b mut Writer,
        method: &'b Method,
    ) -> Self {
        site.locals = vec![String::new(); method.variables.len()];
        let mut body = Self {
            site,
            out,
            method,
            declarations: Declarations::of(method),
            taken: FxHashSet::default(),
        };
        method.parameters.iter().for_each(|(variable, _)| body.name(*variable, None));
        body
    }

    pub(super) fn write(mut self, header: impl FnOnce(&Site<'_, '_, '_>) -> String) {
        self.out.open(&header(self.site));
        for (variable, _) in self
            .method
            .parameters
            .iter()
            .filter(|(variable, _)| self.declarations.needs_default.contains(variable))
        {
            let ty = self.method.variables[variable.0].ty;
            self.out.line(&format!(
                "{} = {};",
                self.site.locals[variable.0],
                self.site.converted(&Expr::unset(ty))
            ));
        }
        self.block(&self.method.body);
        if self.declarations.reaches_end && self.method.result != Type::VOID {
            self.out.line(&format!(
                "return {};",
                self.site.converted(&Expr::unset(self.method.result))
            ));
        }
        self.out.close("");
    }

    fn name(&mut self, id: VarId, first: Option<&Stmt>) {
        let variable = &self.method.variables[id.0];
        let value = first.and_then(|stmt| match &stmt.kind {
            StmtKind::Assign(target, value) if target.as_var() == Some(id) => Some(value),
            _ => None,
        });
        let name = lower(&if variable.name.is_empty() {
            self.suggest(value, variable.ty)
        } else {
            variable.name.to_string()
        });
        let wanted = match name.as_str() {
            "i" => ["i", "j", "k"].map(String::from).into(),
            keyword if KEYWORDS.contains(keyword) => vec![format!("{name}Value")],
            _ => vec![name],
        };
        let is_field = |name: &str| self.site.naming.members.has_field(&self.method.host, name);
        self.site.locals[id.0] =
            first_free(&wanted, |name| !self.taken.contains(name) && !is_field(name));
        self.taken.insert(self.site.locals[id.0].clone());
    }

    /// A name for a variable that the source does not have.
    fn suggest(&self, value: Option<&Expr>, ty: Type) -> String {
        let module = self.site.naming.module;
        let name = match value.map(|value| (&value.op, value)) {
            Some((Op::Length, _)) => "length",
            Some((Op::Index(_) | Op::Each, _)) => "item",
            Some((Op::Field(field), _)) => &module.fields[field.0].name,
            Some((Op::Var(other), _)) => &self.method.variables[other.0].name,
            Some((Op::Call(method), _)) => &module[*method].name,
            Some((Op::Native(native), _)) => &native.name,
            Some((Op::Member(name), _)) => name,
            _ => "",
        };
        match (name, ty) {
            ("", Type::BOOL) => "holds",
            ("", Type::STRING) => "text",
            ("", Type { rank: 1.., .. }) => "items",
            ("", _) => "value",
            (name, _) => name.strip_prefix("get_").unwrap_or(name),
        }
        .to_owned()
    }

    fn block(&mut self, block: &[Stmt]) {
        // C# lets no inner block reuse a name that this one declares, even further down.
        let counters: Vec<Option<VarId>> =
            (0..block.len()).map(|position| self.counter(&block[position..])).collect();
        let mut declared = Vec::new();
        for (stmt, counter) in block.iter().zip(&counters) {
            for variable in self
                .declarations
                .at(stmt)
                .to_vec()
                .into_iter()
                .filter(|variable| Some(*variable) != *counter)
            {
                self.name(variable, Some(stmt));
                declared.push(variable);
            }
        }
        let mut position = 0;
        while let Some(stmt) = block.get(position) {
            self.out.at = Some(stmt.at);
            position += match counters[position] {
                Some(counter) => {
                    self.name(counter, Some(stmt));
                    [stmt, &block[position + 1]].into_iter().for_each(|stmt| self.declare(stmt));
                    let start = self.simple(stmt);
                    self.looped(&block[position + 1], &start);
                    self.taken.remove(&self.site.locals[counter.0]);
                    2
                }
                None => {
                    self.declare(stmt);
                    self.switch(&block[position..]).unwrap_or_else(|| {
                        self.statement(stmt);
                        1
                    })
                }
            };
        }
        declared
            .into_iter()
            .for_each(|variable| _ = self.taken.remove(&self.site.locals[variable.0]));
    }

    /// The variable that the first of these statements starts, if only the `for` after it uses it.
    fn counter(&self, statements: &[Stmt]) -> Option<VarId> {
        let [
            start @ Stmt { kind: StmtKind::Assign(counter, _), .. },
            Stmt { kind: StmtKind::Loop(_, _, step), .. },
            ..,
        ] = statements
        else {
            return None;
        };
        counter.as_var().filter(|&variable| {
            self.declares(start)
                && self.declarations.span(variable) == 1
                && step.iter().any(|stmt| stmt.mentions(counter))
        })
    }

    /// Whether a statement is the declaration of the variable that it assigns.
    fn declares(&self, stmt: &Stmt) -> bool {
        matches!(&stmt.kind, StmtKind::Assign(target, value) if target.as_var().is_some_and(|variable| self.declarations.at(stmt).contains(&variable)) && !value.any(&|part| part.op == target.op))
    }

    fn declare(&mut self, stmt: &Stmt) {
        let own = stmt.exprs().next().and_then(Expr::as_var).filter(|_| self.declares(stmt));
        for &variable in
            self.declarations.at(stmt).iter().filter(|&&variable| Some(variable) != own)
        {
            let ty = self.method.variables[variable.0].ty;
            let initial = if self.declarations.needs_default.contains(&variable) {
                format!(" = {}", self.site.converted(&Expr::unset(ty)))
            } else {
                String::new()
            };
            self.out.line(&format!(
                "{} {}{initial};",
                self.site.ty(ty),
                self.site.locals[variable.0]
            ));
        }
    }

    /// A statement that takes one line, without its semicolon.
    fn simple(&self, stmt: &Stmt) -> String {
        let site = &*self.site;
        match &stmt.kind {
            StmtKind::Assign(target, value) if self.declares(stmt) => {
                format!("{} {} = {}", site.ty(target.ty), site.expr(target), site.converted(value))
            }
            StmtKind::Assign(target, value) => {
                let is_same = |read: &Expr| {
                    read.operands == target.operands
                        && (read.op == target.op
                            || matches!((&read.op, &target.op), (Op::Index(_), Op::Index(_))))
                };
                let is_update = value.operands.len() == 2
                    && is_same(&value.operands[0])
                    && value.ty == target.ty
                    && target.operands.iter().all(|part| part.is_slot() || part.is_fixed());
                match (&value.op, value.operands.last()) {
                    (Op::Binary(step @ (Arithmetic::Add | Arithmetic::Sub)), Some(one))
                        if is_update && *one == Expr::int(1, target.ty) =>
                    {
                        site.expr(target) + &step.names().0.repeat(2)
                    }
                    (Op::Binary(arithmetic), Some(operand)) if is_update => format!(
                        "{} {}= {}",
                        site.expr(target),
                        arithmetic.names().0,
                        site.converted(operand)
                    ),
                    (Op::Format(_), Some(text)) if is_update && text.ty == Type::STRING => {
                        format!("{} += {}", site.expr(target), site.expr(text))
                    }
                    _ => format!("{} = {}", site.expr(target), site.converted(value)),
                }
            }
            StmtKind::Do(call) => site.expr(call),
            StmtKind::Return(Some(value)) => format!("return {}", site.converted(value)),
            StmtKind::Return(None) => "return".to_owned(),
            StmtKind::Break(_) => "break".to_owned(),
            StmtKind::Continue(_) => "continue".to_owned(),
            _ => unreachable!("this statement has blocks"),
        }
    }

    fn statement(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::If(..) => self.branch(stmt, "if"),
            StmtKind::Loop(..) => self.looped(stmt, ""),
            StmtKind::Unreachable => {}
            _ => self.out.line(&(self.simple(stmt) + ";")),
        }
    }

    fn braced(&mut self, header: &str, block: &[Stmt], trailer: &str) {
        self.out.open(header);
        self.block(block);
        self.out.close(trailer);
    }

    fn branch(&mut self, stmt: &Stmt, keyword: &str) {
        let StmtKind::If(condition, then, otherwise) = &stmt.kind else { return };
        self.out.at = Some(stmt.at);
        let header = format!("{keyword} ({})", self.site.expr(condition));
        match (&then[..], &otherwise[..]) {
            (
                [
                    jump @ Stmt {
                        kind: StmtKind::Break(_) | StmtKind::Continue(_) | StmtKind::Return(_),
                        ..
                    },
                ],
                [],
            ) if keyword == "if" && self.declarations.at(jump).is_empty() => {
                return self.out.line(&format!("{header}{BREAK}{};", self.simple(jump)));
            }
            _ => self.braced(&header, then, ""),
        }
        match &otherwise[..] {
            [] => {}
            [next @ Stmt { kind: StmtKind::If(..), .. }]
                if self.declarations.at(next).is_empty() =>
            {
                self.branch(next, "else if")
            }
            _ => self.braced("else", otherwise, ""),
        }
    }

    fn looped(&mut self, stmt: &Stmt, start: &str) {
        let StmtKind::Loop(label, body, step) = &stmt.kind else { return };
        let leaves = |block: &[Stmt]| matches!(block, [Stmt { kind: StmtKind::Break(own), .. }] if own == label);
        let (condition, rest) = match body.split_first() {
            Some((
                Stmt { kind: StmtKind::Assign(item, each @ Expr { op: Op::Each, .. }), .. },
                rest,
            )) if let Some(variable) = item.as_var() => {
                self.name(variable, body.first());
                self.braced(
                    &format!(
                        "foreach ({} {} in {})",
                        self.site.ty(item.ty),
                        self.site.expr(item),
                        self.site.expr(each)
                    ),
                    rest,
                    "",
                );
                self.taken.remove(&self.site.locals[variable.0]);
                return;
            }
            Some((first @ Stmt { kind: StmtKind::If(ends, then, otherwise), .. }, rest))
                if leaves(then)
                    && otherwise.is_empty()
                    && self.declarations.at(first).is_empty() =>
            {
                (Some(self.site.expr(&ends.clone().not())), rest)
            }
            _ => (None, &body[..]),
        };
        match (condition, body.split_last()) {
            (_, Some((last, once)))
                if step.is_empty()
                    && leaves(std::slice::from_ref(last))
                    && !continues(once, *label) =>
            {
                self.braced("do", once, " while (false);")
            }
            (condition, _) if step.is_empty() => self.braced(
                &format!("while ({})", condition.as_deref().unwrap_or("true")),
                rest,
                "",
            ),
            (condition, _) => {
                let steps: Vec<String> = step.iter().map(|stmt| self.simple(stmt)).collect();
                self.braced(
                    &format!(
                        "for ({start};{}; {})",
                        condition.map(|condition| format!(" {condition}")).unwrap_or_default(),
                        steps.join(", ")
                    ),
                    rest,
                    "",
                );
            }
        }
    }

    /// Writes the tests of one value at the start of `statements` as a `switch`, if there are
    /// enough of them, and returns how many statements that took.
    fn switch(&mut self, statements: &[Stmt]) -> Option<usize> {
        let (mut subject, mut cases, mut taken) = (None, Vec::<(Vec<&Expr>, &[Stmt])>::new(), 1);
        let (mut next, mut default): (_, &[Stmt]) = (statements.first(), &[]);
        while let Some(stmt @ Stmt { kind: StmtKind::If(condition, then, otherwise), .. }) = next {
            let mut labels: Vec<&Expr> =
                cases.iter().flat_map(|(labels, _)| labels.iter().copied()).collect();
            let known = labels.len();
            if !gather(condition, &mut subject, &mut labels)
                || (known > 0 && !self.declarations.at(stmt).is_empty())
            {
                break;
            }
            taken += usize::from(known > 0 && default.is_empty());
            cases.push((labels.split_off(known), then));
            default = otherwise;
            next = match &otherwise[..] {
                [] if cases.len() == taken && cases.iter().all(|(_, body)| ends_in_jump(body)) => {
                    statements.get(taken)
                }
                [only] => Some(only),
                _ => None,
            };
        }
        let subject = subject?;
        let enough = if matches!(subject.ty.base, Base::Enum(_)) { 3 } else { 4 };
        if cases.iter().map(|(labels, _)| labels.len()).sum::<usize>() < enough
            || cases.len() < 2
            || cases.iter().map(|(_, body)| *body).chain([default]).any(breaks_a_loop)
        {
            return None;
        }
        self.out.open(&format!("switch ({})", self.site.expr(subject)));
        for (labels, body) in
            cases.into_iter().chain((!default.is_empty()).then_some((Vec::new(), default)))
        {
            labels.iter().for_each(|label| {
                self.out.line(&format!(
                    "case {}:",
                    self.site.operand(label, Precedence::Assignment, true)
                ))
            });
            self.out.line(if labels.is_empty() { "default:" } else { "" });
            let has_scope = body.iter().any(|stmt| !self.declarations.at(stmt).is_empty());
            self.out.line(if has_scope { "{" } else { "" });
            self.out.depth += 1;
            self.block(body);
            let leaves = body.last().is_some_and(|last| {
                matches!(last.kind, StmtKind::Return(_) | StmtKind::Continue(_))
            });
            self.out.line(if leaves { "" } else { "break;" });
            self.out.depth -= 1;
            self.out.line(if has_scope { "}" } else { "" });
        }
        self.out.close("");
        Some(taken)
    }
}

/// Adds the constants that a condition compares one slot with, if that is all that it does.
fn gather<'e>(
    condition: &'e Expr,
    subject: &mut Option<&'e Expr>,
    labels: &mut Vec<&'e Expr>,
) -> bool {
    match (&condition.op, &condition.operands[..]) {
        (Op::Or, [left, right]) => gather(left, subject, labels) && gather(right, subject, labels),
        (Op::Compare(Comparison::Eq), [slot, label])
            if slot.is_slot()
                && slot.ty.rank == 0
                && (slot.ty == Type::INT || matches!(slot.ty.base, Base::Enum(_))) =>
        {
            let is_new = label.value().is_some()
                && labels.iter().all(|known| known.value() != label.value());
            labels.push(label);
            is_new && *subject.get_or_insert(slot) == slot
        }
        _ => false,
    }
}

fn breaks_a_loop(block: &[Stmt]) -> bool {
    block.iter().any(|stmt| {
        matches!(stmt.kind, StmtKind::Break(_))
            || (matches!(stmt.kind, StmtKind::If(..))
                && stmt.blocks().any(|inner| breaks_a_loop(inner)))
    })
}

fn continues(block: &[Stmt], label: Label) -> bool {
    block
        .iter()
        .any(|stmt| stmt.any(&|stmt| matches!(stmt.kind, StmtKind::Continue(own) if own == label)))
}
