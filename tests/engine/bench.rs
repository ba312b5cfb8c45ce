//! The search's signature. Only a commit that means to change the search or a net may change these counts.

use crate::driver::*;

const NODES: [(&str, u64); 3] = [("gardner", 3_231_633), ("losalamos", 331_240), ("chess", 1_304_311)];

fn total_nodes(lines: &[String]) -> u64 {
    let [nodes, "nodes", speed, "nps"] = lines.last().unwrap().split(' ').collect::<Vec<_>>()[..] else {
        panic!("{lines:#?}")
    };
    assert!(speed.parse::<u64>().unwrap() > 0);
    nodes.parse().unwrap()
}

#[test]
fn each_board_has_its_count_on_every_instruction_set() {
    for set in ["portable", "avx2", "avx512"] {
        for (variant, nodes) in NODES {
            let output = sprat().args(["bench", "--variant", variant, "--instruction-set", set]).output().unwrap();
            if set == "portable" || !String::from_utf8_lossy(&output.stderr).contains("this processor has no") {
                assert_eq!(total_nodes(&clean_lines(output)), nodes, "{variant} on {set}");
            }
        }
    }
}

#[test]
fn the_protocol_runs_the_same_bench_as_the_command_line() {
    let from_flags = clean_lines(sprat().args(["bench", "8"]).output().unwrap());
    assert_eq!(total_nodes(&script("bench 8")), total_nodes(&from_flags));
}
