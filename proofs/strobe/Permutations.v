(** Keccak-f[1600] and Xoodoo[12], on lists of bytes, as definitions that run. *)
From Coq Require Export List Arith NArith.
Export ListNotations.
Local Open Scope N_scope.

Definition rotate (width : N) (lane offset : N) : N :=
  N.lor (N.land (N.shiftl lane offset) (N.ones width)) (N.shiftr lane (width - offset)).

Definition lanes_of (count size : nat) (bytes : list N) : list N :=
  map (fun i => fold_right (fun byte high => byte + 256 * high) 0 (firstn size (skipn (size * i) bytes)))
    (seq 0 count).

Definition bytes_of (size : nat) (lanes : list N) : list N :=
  flat_map (fun lane => map (fun i => N.land (N.shiftr lane (8 * N.of_nat i)) 255) (seq 0 size)) lanes.

(** A state is a grid of lanes, stored row by row, whose coordinates wrap round. *)
Definition at_ (columns rows : nat) (a : list N) (x y : nat) : N :=
  nth (Nat.modulo x columns + columns * Nat.modulo y rows)%nat a 0.

Definition grid (columns rows : nat) (f : nat -> nat -> N) : list N :=
  flat_map (fun y => map (fun x => f x y) (seq 0 columns)) (seq 0 rows).

Definition iota (constant : N) (a : list N) : list N := N.lxor (hd 0 a) constant :: tl a.

(** * Keccak (FIPS 202, section 3.2) *)

Definition rho_offsets : list N :=
  [0; 1; 62; 28; 27;  36; 44; 6; 55; 20;  3; 10; 43; 25; 39;  41; 45; 15; 21; 8;  18; 2; 61; 56; 14].

Definition rc (t : nat) : N :=
  N.land (Nat.iter t (fun r => if N.testbit r 7 then N.lxor (2 * r) 0x171 else 2 * r) 1) 1.

Definition keccak_constant (round : nat) : N :=
  fold_right N.lor 0 (map (fun j => N.shiftl (rc (j + 7 * round)) (2 ^ N.of_nat j - 1)) (seq 0 7)).

Definition keccak_round (a : list N) (round : nat) : list N :=
  let get := at_ 5 5 in
  let c := grid 5 1 (fun x _ => fold_right N.lxor 0 (map (get a x) (seq 0 5))) in
  let theta := grid 5 5 (fun x y =>
    N.lxor (get a x y) (N.lxor (get c (x + 4)%nat O) (rotate 64 (get c (x + 1)%nat O) 1))) in
  let rho := grid 5 5 (fun x y => rotate 64 (get theta x y) (get rho_offsets x y)) in
  let pi := grid 5 5 (fun x y => get rho (x + 3 * y)%nat x) in
  iota (keccak_constant round) (grid 5 5 (fun x y =>
    N.lxor (get pi x y) (N.ldiff (get pi (x + 2)%nat y) (get pi (x + 1)%nat y)))).

Definition keccak (bytes : list N) : list N :=
  bytes_of 8 (fold_left keccak_round (seq 0 24) (lanes_of 25 8 bytes)).

(** * Xoodoo *)

Definition xoodoo_round (a : list N) (constant : N) : list N :=
  let get := at_ 4 3 in
  (* Plane y is moved t lanes along and v bits round, for each (t, v) in turn. *)
  let shift (moves : list (nat * N)) a := grid 4 3 (fun x y =>
    let (t, v) := nth y moves (O, 0) in rotate 32 (get a (x + 4 - t)%nat y) v) in
  let theta := grid 4 3 (fun x y =>
    let p := fold_right N.lxor 0 (map (get a (x + 3)%nat) (seq 0 3)) in
    N.lxor (get a x y) (N.lxor (rotate 32 p 5) (rotate 32 p 14))) in
  let west := iota constant (shift [(O, 0); (1%nat, 0); (O, 11)] theta) in
  shift [(O, 0); (O, 1); (2%nat, 8)] (grid 4 3 (fun x y =>
    N.lxor (get west x y) (N.ldiff (get west x (y + 2)%nat) (get west x (y + 1)%nat)))).

Definition xoodoo (bytes : list N) : list N :=
  bytes_of 4 (fold_left xoodoo_round
    [0x58; 0x38; 0x3C0; 0xD0; 0x120; 0x14; 0x60; 0x2C; 0x380; 0xF0; 0x1A0; 0x12] (lanes_of 12 4 bytes)).
