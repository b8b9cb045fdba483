//! Text as people really save, paste and type it.

use super::api;

const CLEAN: &str =
    "program p\n  do i = 1, &\n    2\n    print '(a,i2)', \"step\", i\n  end do\nend\n";

#[test]
fn untidy_text_gives_the_same_output() {
    let curly = CLEAN
        .replacen('\'', "‘", 1)
        .replacen('\'', "’", 1)
        .replacen('"', "“", 1)
        .replacen('"', "”", 1);
    for text in [
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        CLEAN.replace(' ', "\u{a0}"),
        CLEAN.replace(' ', "\t").trim_end().to_owned(),
        curly,
    ] {
        assert_eq!(api::output(&[&text]), "step 1\nstep 2\n", "{text}");
    }
}

#[test]
fn a_plain_string_keeps_its_curly_quotes() {
    assert_eq!(api::output(&["print '(a)', 'it’s'\nend"]), "it’s\n");
}

#[test]
fn unreadable_text_gets_a_message_that_names_the_cause() {
    for (text, cause) in [
        (CLEAN.replace('\n', "\r"), "carriage returns"),
        (CLEAN.chars().flat_map(|c| [c, '\0']).collect(), "UTF-16"),
        (CLEAN.replace("step\"", "step"), "string is never closed"),
        (String::new(), "no main program"),
    ] {
        let faults = api::compile(&[&text], &[]).unwrap_err();
        assert!(faults.len() == 1 && faults[0].message.contains(cause), "{faults:?}");
    }
}

#[test]
fn what_course_code_takes_from_nvidia_is_accepted() {
    let text = "integer :: a(2)\n!$acc parallel loop pcopyout(a)\ndo i = 1, 2\na(i) = i*-1\nend do\n\
                !$acc end parallel\n!$acc end loop\nwrite (*, '(2i3)'), a\nend";
    assert_eq!(api::output(&[text]), " -1 -2\n");
}

#[test]
fn keywords_are_told_from_names() {
    let text = "if (do > 1.5) end = 'é' ! why\n!$acc update self(a) ! back\n";
    let highlights = api::parse(text).highlights;
    let seen: Vec<_> =
        highlights.iter().map(|it| format!("{:?} {}", it.class, &text[it.span.bytes()])).collect();
    let expected = [
        "Keyword if",
        "Number 1.5",
        "String 'é'",
        "Comment ! why",
        "Directive !$acc update self(a)",
        "Comment ! back",
    ];
    assert_eq!(seen, expected);
}
