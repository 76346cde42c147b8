//! Cases as a C# program that needs nothing but a framework, in C# 4 and XNA 4.0's API.
//!
//! A case becomes one method, which is the same in a program for one case and in one for many.
//! `support` holds the helpers that the methods call, which judge as [`crate::judge`] does.

mod buffers;
mod calls;
mod getters;
mod literal;
mod loops;
mod memory;
mod method;
mod objects;
mod pixels;
mod primitives;
mod setters;
mod support;
mod syntax;

use std::collections::BTreeMap;

use self::method::Method;
use self::syntax::{block, comment, indented};
use crate::scene::{Case, LoadError};

/// Why a case cannot be a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum Inexpressible {
    #[error("XNA loads custom effects only from compiled content")]
    CustomEffect,
    #[error("XNA's API cannot count draws, watch memory or make the renderer fail")]
    Instrumented,
    #[error("XNA lacks CNA's additions, the quad batcher and the sprite pool")]
    NotXna,
    #[error("XNA cannot read the back buffer of a Reach device")]
    ReachBackBuffer,
    #[error("a step names a property or value that XNA's types do not have")]
    ImpossibleValue,
    #[error("a step uses an object that the case may not have made")]
    UnmadeObject,
    #[error("a picture is too large to write as text")]
    LargePicture,
}

pub struct Program<'a> {
    /// Nothing, if every case is left out.
    pub text: Option<String>,
    /// The cases that it does not have, by reason.
    pub left_out: BTreeMap<Inexpressible, Vec<&'a Case>>,
}

/// A case and its method.
struct Written<'a> {
    case: &'a Case,
    statements: String,
    leaves_traces: bool,
}

impl<'a> Program<'a> {
    pub fn of(cases: &[&'a Case]) -> Result<Self, LoadError> {
        let is_single = cases.len() == 1;
        let new_game = if is_single { "new Game()" } else { "NewGame()" };
        let (mut written, mut left_out) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for case in cases {
            let plan = case.plan()?;
            let mut method = Method::new(&plan, new_game);
            match method.write() {
                Ok(statements) => written.push(Written {
                    case,
                    statements,
                    leaves_traces: method.leaves_traces,
                }),
                Err(reason) => left_out.entry(reason).or_default().push(*case),
            }
        }
        let text = match &written[..] {
            [] => None,
            [only] if is_single => Some(one(only)),
            all => Some(many(all, &left_out)),
        };
        Ok(Self { text, left_out })
    }
}

const WRITTEN_BY: &str = concat!(
    "Written by spritespec ",
    env!("CARGO_PKG_VERSION"),
    " for XNA 4.0, FNA, MonoGame or KNI. Exits with 1 on a difference."
);

/// Without this, Windows would show a dialog and Unix dump core.
const ON_EXCEPTION: &str = r#"AppDomain.CurrentDomain.UnhandledException += (_, crash) =>
    { Console.WriteLine("FAIL: unexpected " + crash.ExceptionObject); Environment.Exit(1); };"#;

fn heading(case: &Case) -> String {
    comment(&format!("{}: {}", case.id, case.title))
}

fn one(
    Written {
        case, statements, ..
    }: &Written,
) -> String {
    let mut header = heading(case);
    for (id, contract) in &case.contracts {
        header += &comment(&contract.as_ref().map_or(id.clone(), |contract| {
            let tentative = if contract.tentative {
                ", tentative"
            } else {
                ""
            };
            let (evidence, statement) = (contract.evidence, &contract.statement);
            let link = contract.links.first().map_or("", String::as_str);
            format!("{id} (evidence: {evidence}{tentative}): {statement} {link}")
        }));
    }
    header += &comment(WRITTEN_BY);
    let method = block(
        "static void Main()",
        &format!("{ON_EXCEPTION}\n{statements}"),
    );
    assembled(&header, &method, support::ONE)
}

fn many(written: &[Written], left_out: &BTreeMap<Inexpressible, Vec<&Case>>) -> String {
    let mut header = comment(WRITTEN_BY);
    header +=
        "// Arguments: [ID...] [--skip ID...], where an ID names a case, a scene or a folder.\n";
    for (reason, cases) in left_out {
        header += &format!("//\n// Left out, because {reason}:\n");
        header.extend(cases.iter().map(|case| comment(&case.id)));
    }
    let (mut table, mut methods) = (Vec::new(), Vec::new());
    for (number, one) in (1..).zip(written) {
        let id = syntax::string(&one.case.id);
        let traces = if one.leaves_traces {
            ", leavesTraces: true"
        } else {
            ""
        };
        table.push(format!("new Case({id}, Case{number}{traces}),"));
        let head = format!("{}static void Case{number}()", heading(one.case));
        methods.push(block(&head, &one.statements));
    }
    let code = format!(
        "const int LeftOut = {};\n\n{};\n\n{}",
        left_out.values().map(Vec::len).sum::<usize>(),
        block("static readonly Case[] Cases =", &table.join("\n")),
        methods.join("\n\n")
    );
    assembled(&header, &code, support::MANY)
}

fn assembled(header: &str, code: &str, frame: &str) -> String {
    let (usings, helpers) = support::needed_by(code, frame);
    let members = indented(&format!("{code}\n\n{helpers}"));
    format!("{header}{usings}\nstatic class Repro\n{{\n{members}\n}}\n")
}
