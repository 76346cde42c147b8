//! An adapter for the reference that misbehaves in a chosen way, mostly at End.
//!
//! It is this test program, started again with a mode among its arguments, so it needs no other
//! language or build step. The test harness's own banner is then noise on standard output.

use std::fs::File;
use std::io::{self, Write};
use std::process::{self, Command};
use std::time::Duration;
use std::{env, thread};

use serde_json::{Value, json};
use spritespec::api::Call;
use spritespec::backend::Backend;
use spritespec::reference::Reference;
use spritespec::render::software::SoftwareRenderer;

use crate::support::{Folder, passing, quoted};

/// The command of the mock adapter in this mode.
pub fn mock(mode: &str) -> String {
    let program = quoted(env::current_exe().unwrap());
    format!(
        "{program} --exact --nocapture mock::the_mock_is_sound_unless_told_otherwise mode={mode}"
    )
}

#[test]
fn the_mock_is_sound_unless_told_otherwise() {
    match env::args().find_map(|word| word.strip_prefix("mode=").map(str::to_owned)) {
        Some(mode) => serve(&mode),
        None => {
            _ = Folder::with("a.toml", passing())
                .run(&format!("run . -- {}", mock("sound")))
                .exits(0)
        }
    }
}

fn say(text: &str) {
    let mut output = io::stdout();
    output
        .write_all(text.as_bytes())
        .and_then(|()| output.flush())
        .unwrap();
}

fn serve(mode: &str) {
    if mode == "sleeper" {
        return thread::sleep(Duration::from_secs(600));
    }
    if mode == "starts-once" {
        File::create_new("started").expect("it has started before");
    }
    let starts = File::options().append(true).create(true).open("starts");
    starts.unwrap().write_all(b".").unwrap();
    let mut leaks = Leaks::default();
    let mut reference = Reference::new(SoftwareRenderer::default());
    let mut cases_seen = 0;
    for line in io::stdin().lines() {
        let request: Value = serde_json::from_str(&line.unwrap()).unwrap();
        let call = request.get("call");
        let call = call.map(|call| serde_json::from_value::<Call>(call.clone()).unwrap());
        let reply = match &call {
            Some(_) if mode == "hang-always" => loop {
                thread::park();
            },
            Some(_) if mode == "die-always" => process::exit(4),
            Some(_) if mode == "agreeable" => json!("done"),
            Some(call) => json!(reference.call(call).unwrap()),
            None if request["reset"] == true => {
                cases_seen += 1;
                reference.reset().map(|()| json!("done")).unwrap()
            }
            None => {
                let capabilities = if mode == "incapable" {
                    json!([])
                } else {
                    let mut all = json!(reference.info().capabilities);
                    all.as_array_mut().unwrap().push("from_the_future".into());
                    all
                };
                let protocol = 1 + u32::from(mode == "newer");
                json!({ "value": { "protocol": protocol, "name": "mock", "version": "1", "driver": "none", "capabilities": capabilities } })
            }
        };
        let mut response = json!({ "seq": request["seq"], "reply": reply });
        match call {
            Some(Call::Draw(_)) => leaks.at_draw(
                mode,
                &request["call"]["draw"]["color"],
                &mut response["reply"],
            ),
            Some(Call::End(_)) => at_end(mode, cases_seen, &mut response),
            Some(Call::ReadPixels(_)) => at_read(mode, &mut response["reply"]),
            _ => {}
        }
        if mode == "noisy" {
            say(
                "A banner\n{\"level\": \"info\", \"seq\": 3}\n{\"event\":\"reply\"}\nno line break: ",
            );
            io::stderr().write_all(b"\xff warning\n").unwrap();
        }
        say(&format!("{response}\n"));
    }
    match mode {
        "bad-exit" => {
            eprintln!("LeakSanitizer: 64 bytes leaked");
            process::exit(23);
        }
        "slow-exit" => {
            thread::sleep(Duration::from_secs(1));
            File::create("flushed").unwrap();
        }
        "no-exit" => loop {
            thread::park();
        },
        _ => {}
    }
}

/// State that outlives a case. A blue sprite is one that fails its scene, and the others pass.
#[derive(Default)]
struct Leaks {
    after_blue: bool,
    after_lime: bool,
}

impl Leaks {
    fn at_draw(&mut self, mode: &str, color: &Value, reply: &mut Value) {
        let is = |rgb: [u8; 3]| *color == json!([rgb[0], rgb[1], rgb[2], 255]);
        let (blue, lime, yellow) = (is([0, 0, 255]), is([0, 255, 0]), is([255, 255, 0]));
        let error = json!({ "error": { "kind": "InvalidOperation", "message": "left over" } });
        match mode {
            "poison-all" if self.after_blue => *reply = error,
            "poison-yellow" if self.after_blue && yellow => *reply = error,
            "poison-crash" if self.after_blue => process::exit(5),
            "poison-and-leak" if self.after_blue || (self.after_lime && yellow) => *reply = error,
            "refuse-after-lime" if lime || self.after_lime => {
                *reply = json!({ "unsupported": "no" })
            }
            "refuse-lime" if lime => *reply = json!({ "unsupported": "no" }),
            "lime-until-blue" if lime && !self.after_blue => *reply = error,
            "hang-on-lime" if lime => {
                File::create("hanging").unwrap();
                loop {
                    thread::park();
                }
            }
            "wait-on-lime" if lime => {
                File::create("hanging").unwrap();
                while !std::path::Path::new("go").exists() {
                    thread::sleep(Duration::from_millis(10));
                }
            }
            "erratic-yellow" if yellow => {
                *reply = json!({ "error": { "kind": "Other", "native": format!("Error{}", fastrand::u64(..)) } })
            }
            "erratic-yellow" if lime => *reply = error,
            "lime-shows-blue" if lime => {
                let native = format!("AfterBlue{}", self.after_blue);
                *reply = json!({ "error": { "kind": "Other", "native": native } })
            }
            "first-lime" if lime && !self.after_lime => *reply = error,
            "log-colours" => eprintln!("drew {color}"),
            _ => {}
        }
        self.after_blue |= blue;
        self.after_lime |= lime;
    }
}

fn at_end(mode: &str, cases_seen: u32, response: &mut Value) {
    const HOSTILE: &str = "<b>&]]>\x1b[2J\0\r\n::error::forged 100%";
    let error = |message: &str| json!({ "error": { "kind": "Other", "native": "Oops", "message": message } });
    match mode {
        "crash" | "starts-once" => {
            eprintln!("last words");
            process::exit(3);
        }
        "half-reply" => {
            say(&response.to_string()[..18]);
            process::exit(9);
        }
        "fail-once" if File::create_new("failed").is_ok() => response["reply"] = error("by chance"),
        "fail-then-die" => response["reply"] = error("now broken"),
        "wrong-then-hang" if std::fs::read("starts").unwrap() == b"." => {
            response["reply"] = error("first")
        }
        "crash-with-child" => {
            // The child inherits the pipes, and lives until its parent's process group is ended.
            let arguments = env::args()
                .skip(1)
                .map(|word| word.replace(mode, "sleeper"));
            _ = Command::new(env::current_exe().unwrap())
                .args(arguments)
                .spawn();
            process::exit(7);
        }
        "quit" => process::exit(0),
        "hang" | "wrong-then-hang" => {
            // This process and its child share the lock, which is free only once both are gone.
            let held = File::create("held").unwrap();
            held.lock().unwrap();
            let mut child = Command::new("sleep")
                .arg("600")
                .stdin(held.try_clone().unwrap())
                .spawn()
                .unwrap();
            File::create("hanging").unwrap();
            child.wait().unwrap();
        }
        "flood" => loop {
            say(&("noise ".repeat(1000) + "\n"));
        },
        "flood-errors" => loop {
            eprint!("{}", "noise ".repeat(1000));
            thread::sleep(Duration::from_micros(100));
        },
        "long-line" => loop {
            say(&"x".repeat(100_000));
        },
        "garbage" => say("{\"seq\": 1, \"reply\": {\"pix\n"),
        "twice" => say(&format!("{response}\n")),
        "skip" => response["seq"] = json!(response["seq"].as_u64().unwrap() + 1),
        "unsupported" => response["reply"] = json!({ "unsupported": "no End here" }),
        "address" => response["reply"] = error(&format!("fault at {:#x}", fastrand::u64(..))),
        "hostile" => {
            eprintln!("{HOSTILE}");
            response["reply"] = error(HOSTILE);
        }
        "leak" if cases_seen > 1 => response["reply"] = error("left over from an earlier case"),
        _ => {}
    }
}

fn at_read(mode: &str, reply: &mut Value) {
    const ONE_PIXEL: &str = "/wAA/w==";
    match mode {
        "small-frame" => *reply = json!({ "pixels": { "size": [1, 1], "rgba": ONE_PIXEL } }),
        "short-frame" => reply["pixels"]["rgba"] = json!(ONE_PIXEL),
        "fail-then-die" => process::exit(6),
        "no-frame" => *reply = json!("done"),
        _ => {}
    }
}
