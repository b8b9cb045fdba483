//! Codes, links and files, from a pair's phone to the lecturer's spreadsheet.

use super::{course, tapped};
use crate::api::{project, scratch};
use crate::random::Random;
use std::process::Command;
use two_kitchens::course::{Attempt, Finish, Progress};

#[test]
fn a_code_holds_any_answer_and_no_single_slip_gets_past_its_check() {
    let (course, mut random) = (course(), Random::new(1));
    let letters = "0123456789ABCDEFGHJKMNPQRSTVWXY";
    let boards = Vec::from_iter(course.steps().filter_map(|it| it.task.as_ref()?.board.as_ref()));
    assert!(boards.len() >= 3);
    for board in boards {
        for _ in 0..20 {
            let picks = Vec::from_iter(board.gaps.iter().map(|gap| random.below(gap.count())));
            let code = board.code(&picks).replace('-', "");
            let heard = code.to_lowercase().replace('0', "O").replace('1', "l");
            assert_eq!((code.len(), board.picks(&heard)), (8, Some(picks.clone())));
            let program = board.program(&picks);
            assert_eq!(board.recognise(&program).map(|it| board.program(&it)), Some(program));
            for at in 0..8 {
                let (mut swapped, changed) = (code.clone().into_bytes(), letters.chars());
                swapped.swap(at, (at + 1) % 8);
                let changed = changed.map(|it| format!("{}{it}{}", &code[..at], &code[at + 1..]));
                for slip in changed.chain(String::from_utf8(swapped)).filter(|it| *it != code) {
                    assert_eq!(board.picks(&slip), None, "{code} as {slip}");
                }
            }
        }
    }
}

#[test]
fn a_list_is_read_as_a_lecturer_types_it() {
    let course = course();
    let step = course.step("pairs/stencil").unwrap();
    let code = tapped(step, None).code;
    let link = step.link(&tapped(step, None), "Flo").fragment().unwrap();
    let (spaced, slipped) = (code.replace('-', " ").to_lowercase(), code.replacen('S', "T", 1));
    let list = format!(
        "\u{feff}Samantha and Bo: {code}\r\n\n{spaced}, Cy {code}\nDi {slipped}\nwho knows\nhttps://x.test/#{link}\nx#{}",
        &link[..90]
    );
    let read = course.hand_ins(&list);
    let names = Vec::from_iter(read.iter().map(|it| (&*it.name, it.answer.is_ok())));
    let expected = [
        ("Samantha and Bo", true),
        (&*code, true),
        ("Cy", true),
        ("Di", false),
        ("who knows", false),
        ("Flo", true),
        ("A link", false),
    ];
    assert_eq!(names, expected);
    assert!(read[6].answer.as_ref().is_err_and(|why| why.contains("cut short")));
}

#[test]
fn a_folder_is_marked_afresh_into_csv_that_holds_no_formula() {
    let (course, folder) = (course(), scratch("answers"));
    let step = course.step("pairs/daxpy").unwrap();
    let [best, stale, slow] =
        [None, Some("stale-read"), Some("extra-copies")].map(|it| tapped(step, it));
    let write = |name: &str, text: &str| std::fs::write(folder.join(name), text).unwrap();
    write("1.txt", &format!("=1+1 {}\nSlow {}\n", best.code, slow.code));
    write("2.f90", &step.sources_of(&best)[0].text);
    let mut forged = Progress::default();
    forged.name = "@SUM(A1)".into();
    forged.record(&step.key, Attempt { result: Finish::Right, ..stale });
    forged.record(
        "doorway/count",
        Attempt { guess: "-2+3".into(), result: Finish::Right, ..Attempt::default() },
    );
    write("3.json", &forged.write());
    write("4.json", &forged.write()[..60]);
    write("5.pdf", "%PDF\0");

    let mark = |more: &[&str]| {
        Command::new(env!("CARGO_BIN_EXE_two-kitchens"))
            .arg("mark")
            .arg(&folder)
            .args(more)
            .output()
            .unwrap()
    };
    let csv = String::from_utf8(mark(&["--task", "pairs/daxpy"]).stdout).unwrap();
    let starts = [
        "\u{feff}\"file\",\"name\",\"step\",\"result\",\"place\",\"copies\",\"bytes\"",
        r#""1.txt","'=1+1","pairs/daxpy","Passes",1,13,104000000,"#,
        r#""1.txt","Slow","pairs/daxpy","Right, but wasteful",3,4000,32000000000,"#,
        r#""2.f90","","pairs/daxpy","Passes",1,13,"#,
        r#""3.json","'@SUM(A1)","doorway/count","Not right","","","","","'-2+3","20,000""#,
        r#""3.json","'@SUM(A1)","pairs/daxpy","Not right","","","#,
        r#""4.json","","","Unreadable","#,
        r#""5.pdf","","","Unreadable","#,
    ];
    assert_eq!(csv.lines().count(), starts.len(), "{csv}");
    csv.lines().zip(starts).for_each(|(row, start)| assert!(row.starts_with(start), "{row}"));

    let refused = mark(&["--task", "nope"]);
    assert_eq!(refused.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&refused.stderr).contains("pairs/stencil"));
}

#[test]
fn progress_in_version_1_still_names_its_steps_codes_and_exercises() {
    let saved = std::fs::read_to_string(project("src/course/progress-1.json")).unwrap();
    let progress = Progress::read(&saved).unwrap();
    let course = course().with_shared(&progress.exercises);
    assert!(progress.attempts.keys().all(|key| course.step(key).is_some()));
    assert!(progress.attempts.keys().any(|key| key.starts_with("own-")));
    let step = course.step("pairs/stencil").unwrap();
    assert_eq!(progress.answer(&step.key).unwrap().code, tapped(step, None).code);
}
