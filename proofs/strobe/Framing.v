(** How Strobe 1.0.2 and our Strobe Lite turn operations into the blocks that enter the state. *)
From Coq Require Export Bool Arith.
From Mirrorball.Strobe Require Export Permutations.

(** [data] is what the operation adds to the state: its input for AD, CLR and sent ENC, and
    zeros for a sent MAC. For an operation that overwrites, it is the resulting difference. *)
Record operation := Operation { flags : N; data : list N }.

Definition block := list N.

Definition pad (size : nat) (bytes : list N) : block := bytes ++ repeat 0%N (size - length bytes).

(** * Strobe 1.0.2 *)

(** [Begin] stands for the byte that points back to the block's previous [Begin]. *)
Inductive item := Begin | Byte (b : N) | Force.

Definition items_of (o : operation) : list item :=
  Begin :: Byte (flags o) :: (if N.testbit (flags o) 2 then [Force] else []) ++ map Byte (data o).

(** A block's bytes so far, and pos_begin, from its items newest first. *)
Fixpoint contents (items : list item) : list N * nat :=
  match items with
  | [] => ([], 0)
  | i :: older =>
      let (bytes, begin) := contents older in
      match i with
      | Begin => (bytes ++ [N.of_nat begin], 1 + length bytes)
      | Byte b => (bytes ++ [b], begin)
      | Force => (bytes, begin)
      end
  end.

(** The 0x80 that run_f also adds is the same for every block, and is left to [strobe_state]. *)
Definition close (rate : nat) (items : list item) : block :=
  let (bytes, begin) := contents items in pad (rate + 2) (bytes ++ [N.of_nat begin; 4%N]).

Fixpoint cut (rate : nat) (open todo : list item) : list (list item) :=
  match todo with
  | [] => [open]
  | Force :: rest => match open with [] => cut rate [] rest | _ => open :: cut rate [] rest end
  | i :: rest =>
      if 1 + length open =? rate then (i :: open) :: cut rate [] rest else cut rate (i :: open) rest
  end.

(** The last block is the one still open. *)
Definition strobe_blocks (rate : nat) (ops : list operation) : list block :=
  map (close rate) (cut rate [] (flat_map items_of ops)).

(** * Strobe Lite *)

Inductive lite_item := Starts (flags : N) | Data (b : N).

Definition lite_items_of (o : operation) : list lite_item := Starts (flags o) :: map Data (data o).

(** A block is its 15 bytes, and its frame byte. *)
Fixpoint lite_cut (open : list N) (todo : list lite_item) : list (block * N) :=
  match todo with
  | [] => [(pad 15 (open ++ [1%N]), 0%N)]
  | Starts f :: rest => (pad 15 (open ++ [1%N]), (0x80 + f)%N) :: lite_cut [] rest
  | Data b :: rest =>
      if length open =? 14 then (open ++ [b], 0x40%N) :: lite_cut [] rest
      else lite_cut (open ++ [b]) rest
  end.

Definition lite_blocks (ops : list operation) : list (block * N) :=
  lite_cut [] (flat_map lite_items_of ops).

(** * The states that these blocks lead to, for checking against vectors *)

Fixpoint mix (bytes state : list N) : list N :=
  match bytes, state with b :: bytes, s :: state => N.lxor b s :: mix bytes state | _, _ => state end.

(** Each is the state just after the last permutation. *)
Definition strobe_state (f : list N -> list N) (size : nat) (ops : list operation) : list N :=
  let rate := size - 34 in
  let domain := [1; N.of_nat (rate + 2); 1; 0; 1; 96; 83; 84; 82; 79; 66; 69; 118; 49; 46; 48; 46; 50]%N in
  fold_left (fun state b => f (mix (pad (rate + 1) [] ++ [0x80%N]) (mix b state)))
    (removelast (strobe_blocks rate ops)) (f (pad size domain)).

Definition lite_state (ops : list operation) : list N :=
  let domain := [83; 84; 82; 79; 66; 69; 108; 105; 116; 101; 77; 66; 118; 49]%N in
  fold_left (fun state b => xoodoo (mix (fst b ++ [snd b]) state))
    (removelast (lite_blocks ops)) (pad 48 (pad 16 [] ++ domain)).
