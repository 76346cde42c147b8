//! Commands that repeat a run, or a part of one.

use std::borrow::Cow;

use crate::judge::Status;
use crate::run::{CaseResult, Results};
use crate::scene::{Authority, split_id};

/// `word` as this system's shell reads it back.
fn quoted(word: &str) -> Cow<'_, str> {
    let safe = if cfg!(windows) {
        "-_./@=:+\\"
    } else {
        "-_./@=,:+"
    };
    let is_safe = |letter: char| letter.is_ascii_alphanumeric() || safe.contains(letter);
    if !word.is_empty() && word.chars().all(is_safe) {
        word.into()
    } else if cfg!(windows) {
        in_double_quotes(word).into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''")).into()
    }
}

/// A Windows program takes backslashes before a quote as escapes, so there they are doubled.
fn in_double_quotes(word: &str) -> String {
    let quote = |piece: &str| {
        let backslashes = &piece[piece.trim_end_matches('\\').len()..];
        format!("\"{piece}{backslashes}\"")
    };
    word.split('"').map(quote).collect()
}

/// A command line that starts with `spritespec`.
pub fn command<'a>(words: impl IntoIterator<Item = &'a String>) -> String {
    let words = words.into_iter();
    words.fold("spritespec".to_owned(), |command, word| {
        format!("{command} {}", quoted(word))
    })
}

fn as_operand(path: &str) -> String {
    format!("{}{path}", if path.starts_with('-') { "./" } else { "" })
}

/// The arguments that select one case.
fn case_words(case: &CaseResult) -> Vec<String> {
    if case.builtin {
        return vec![case.id.clone()];
    }
    // Outside a marked suite, the start of an id depends on the path given.
    let labels = split_id(&case.id).1.map(glob::Pattern::escape);
    [as_operand(&case.path)]
        .into_iter()
        .chain(labels.map(|labels| format!("--filter=*@{labels}")))
        .collect()
}

impl Results {
    /// The command that writes a case as a C# program, if XNA's own API may be able to make its calls.
    pub(crate) fn repro_command(&self, case: &CaseResult) -> Option<String> {
        let is_offered = case
            .authority
            .is_none_or(|authority| authority == Authority::Xna)
            && !matches!(case.outcome.status, Status::Flaky | Status::Unsupported)
            && !self.in_library;
        is_offered.then(|| command(["repro".to_owned()].iter().chain(&case_words(case))))
    }

    /// The command that gives a case's verdict again or, for a run made from Rust, the line that selects it.
    pub(crate) fn rerun_command(&self, case: &CaseResult) -> String {
        let needs_company = case.outcome.status == Status::Flaky;
        if self.in_library {
            return match needs_company {
                true => "runner.jobs = NonZeroUsize::MIN;".to_owned(),
                false => format!(
                    "runner.selection.filters = vec![{:?}.into()];",
                    glob::Pattern::escape(&case.id)
                ),
            };
        }
        let selection = if needs_company {
            self.selection_words()
        } else {
            case_words(case)
        };
        let options = self.run_arguments.iter().chain(&self.backend_arguments);
        command(["run".to_owned()].iter().chain(&selection).chain(options))
    }

    /// The arguments that run all these cases again, one after another.
    fn selection_words(&self) -> Vec<String> {
        let selection = &self.selection;
        let paths = self.paths.iter().map(|path| as_operand(path));
        let filters = selection
            .filters
            .iter()
            .chain(selection.ids.iter().flatten());
        (paths.chain(filters.map(|glob| format!("--filter={glob}"))))
            .chain(
                selection
                    .contracts
                    .iter()
                    .map(|glob| format!("--contract={glob}")),
            )
            .chain(
                selection
                    .authorities
                    .iter()
                    .map(|authority| format!("--authority={authority}")),
            )
            .chain(selection.clean_room.then(|| "--clean-room".to_owned()))
            .chain(self.shard.map(|shard| format!("--shard={shard}")))
            .chain(["--jobs=1".to_owned()])
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case("", r#""""#)]
    #[case("a@b=1,c=2", r#""a@b=1,c=2""#)]
    #[case(r"C:\My Game\", r#""C:\My Game\\""#)]
    #[case(r#"a"b\"c"#, r#""a""b\\""c""#)]
    fn windows_reads_a_word_back(#[case] word: &str, #[case] quoted: &str) {
        assert_eq!(super::in_double_quotes(word), quoted);
    }
}
