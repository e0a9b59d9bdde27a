(** Finds the largest sets of leaks that a goal withstands. This need not be trusted: each goal
    that it finds is checked like any other, and is reported under its own name. *)
From Mirrorball.Handshake Require Export Implication.

(** Each key that [g] keeps from leaking takes each of [times], and the psks all the same. The
    breaks stay as they are. A set comes after every set that it contains. *)
Definition under_every_leak (times : list when) (g : goal) : list goal :=
  let l := permits g in
  let each {A} (w : when) (rest : when -> list A) :=
    flat_map rest (match w with Never => times | _ => [w] end) in
  each (own_static l) (fun s => each (own_ephemeral l) (fun e =>
  each (peer_static l) (fun rs => each (peer_ephemeral l) (fun re =>
  each (psk l 0) (fun k =>
    [Goal (asks g) (field g) (after_transport g) (passive g)
       (Leaks s e rs re (map (fun _ => k) (psks l)) (dh_break l) (kem_break l))]))))).

Definition with_most_leaks (accepts : goal -> bool) (g : goal) : list goal :=
  let times := match asks g with Secrecy => [Never; Late; Early] | _ => [Never; Early] end in
  let consider candidate found :=
    if existsb (fun larger => within (permits candidate) (permits larger)) found then found
    else if accepts candidate then candidate :: found else found in
  fold_right consider [] (under_every_leak times g).
