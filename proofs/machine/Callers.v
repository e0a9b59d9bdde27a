(* Whether a call that was seen in the simulator is one that a contract speaks of. This is a test of
   the callers that are not proved, and no theorem rests on it. *)
From Mirrorball.Machine Require Import Machine Contract Field.
From Mirrorball.Machine.lemmas Require Import Conditions.

Section Call.
  (* A call is sp and then the five arguments, as they are at the routine's first instruction. *)
  Variables (abi : convention) (call : list Z) (k : contract).

  Definition passed (conditions : list (place * content)) : list (content * Z) :=
    let seen := combine (Register (sp (cpu abi)) :: map (argument abi) (seq 0 5)) call in
    flat_map (fun '(p, x) => match find (fun v => same_place p (fst v)) seen with
                             | Some (_, v) => [(x, v)]
                             | None => []
                             end) conditions.

  (* A region lies where a pointer into it says. *)
  Definition start (region : Z) : Z :=
    fold_right (fun '(x, v) other => match x with
                                     | Address (r, offset) => if r =? region then (v - offset) / word_bytes (cpu abi) else other
                                     | _ => other
                                     end) 0 (passed (on_entry k)).

  Definition meets (conditions : list (place * content)) : bool :=
    forallb (fun '(x, v) => match x with
                            | Address l => v =? address (cpu abi) start l
                            | Number z => v =? z
                            | ReturnAddress _ => true
                            end) (passed conditions).

  Definition is_placed : bool :=
    let spans := map (fun '(r, size) => (r, address (cpu abi) start (r, 0), size)) (regions k) in
    forallb (fun '(r, from, size) =>
      (lowest (cpu abi) <=? from) && (from + size <=? highest (cpu abi)) &&
      forallb (fun '(r', from', size') => (r =? r') || (from + size <=? from') || (from' + size' <=? from)) spans) spans.

  Definition is_covered : bool :=
    if meets (on_entry k) then is_placed && existsb (fun c => meets (given c)) (cases k) else false.
End Call.

Definition uncovered (abi : convention) (contracts : list contract) (calls : list (list Z)) : list (list Z) :=
  filter (fun call => negb (existsb (is_covered abi call) contracts)) calls.
