(** Symbolic messages, and Diffie-Hellman on them. *)
From Coq Require Export List Arith Bool.
Export ListNotations.

Inductive role := Initiator | Responder.

Definition peer (r : role) : role :=
  match r with Initiator => Responder | Responder => Initiator end.

(** Any party may run any number of sessions in either role. *)
Record session := Session { owner : nat; plays : role; serial : nat }.

Inductive key :=
| Static (party : nat)
| Ephemeral (s : session)
| Owned (n : nat) (** by the attacker *)
| PreShared (n : nat).

Inductive term :=
| Public (n : nat) (** any bytes that everyone has *)
| Generator
| LowOrder (n : nat)
| Private (k : key)
| Secret (s : session) (position : nat) (** a payload that nobody can guess *)
| Power (base : term) (exponents : list key) (encoding : nat)
| Absorb (state item : term)
(** One output of a one-way derivation, as a cipher key for one nonce. [protocol] stands for the
    protocol name with which [chain] starts: 0 for the one being analysed. Disco has no use for it. *)
| Derived (protocol : nat) (chain : term) (output nonce : nat)
| Seal (key associated plaintext : term). (** authenticated encryption *)

(** Exponents commute, so they are kept sorted in this order. *)
Definition rank (k : key) : list nat :=
  match k with
  | Static a => [0; a]
  | Ephemeral (Session a r n) => [1; a; if r then 0 else 1; n]
  | Owned n => [2; n]
  | PreShared n => [3; n]
  end.

Fixpoint precedes (xs ys : list nat) : bool :=
  match xs, ys with
  | [], _ => true
  | _, [] => false
  | x :: xs, y :: ys => (x <? y) || (x =? y) && precedes xs ys
  end.

Fixpoint insert (k : key) (ks : list key) : list key :=
  match ks with
  | [] => [k]
  | j :: rest => if precedes (rank k) (rank j) then k :: ks else j :: insert k rest
  end.

(** Like X25519, this takes any term as a point, ignores its encoding, and sends every
    point of low order to the same one. *)
Definition dh (k : key) (point : term) : term :=
  match point with
  | Power base exponents _ => Power base (insert k exponents) 0
  | LowOrder _ => LowOrder 0
  | other => Power other [k] 0
  end.

Definition public_key (k : key) : term := dh k Generator.

Definition encodes (t : term) (k : key) : Prop :=
  exists encoding, t = Power Generator [k] encoding.
