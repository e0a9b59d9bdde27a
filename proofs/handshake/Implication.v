(** When one goal follows from another by their definitions alone.

    Tamarin and ProVerif are given only the strongest and the weakest goals about a field, and Coq
    reports only the largest harmless sets of leaks. This relation settles the rest.
    Each construction's Theorems.v shows that it is sound. *)
From Mirrorball.Handshake Require Export Claims.

Definition at_most (a b : when) : bool :=
  match a, b with
  | Never, _ | Late, Late | _, Early => true
  | _, _ => false
  end.

Definition within (a b : leaks) : bool :=
  at_most (own_static a) (own_static b) && at_most (own_ephemeral a) (own_ephemeral b)
  && at_most (peer_static a) (peer_static b) && at_most (peer_ephemeral a) (peer_ephemeral b)
  && forallb (fun i => at_most (psk a i) (psk b i)) (seq 0 (length (psks b)))
  && at_most (dh_break a) (dh_break b) && at_most (kem_break a) (kem_break b).

Definition entails (stronger weaker : property) : bool :=
  match stronger, weaker with
  | Secrecy, Secrecy | NoReplay, NoReplay | NoReflection, NoReflection => true
  | (Authentication | NoReplay | NoReflection), Authentication => true
  | _, _ => false
  end.

Definition op_eq_dec (a b : op) : {a = b} + {a <> b}.
Proof. repeat decide equality. Defined.

Definition implies (stronger weaker : goal) : bool :=
  (if op_eq_dec (field stronger) (field weaker) then true else false)
  && entails (asks stronger) (asks weaker)
  && implb (after_transport stronger) (after_transport weaker)
  && implb (passive stronger) (passive weaker)
  && within (permits weaker) (permits stronger).
