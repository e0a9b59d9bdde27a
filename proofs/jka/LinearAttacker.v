(** One run of JKA against an attacker who may use all of linear algebra.

    A point is written as its logarithm to base G, so the points that the attacker has seen
    are 1 and the four secrets, and whatever it can make of them is a linear combination.
    The secrets that have not leaked are indeterminates. *)
From Coq Require Export Ring Field List.
Export ListNotations.

Record field := {
  element :> Type;
  f0 : element; f1 : element;
  fadd : element -> element -> element; fmul : element -> element -> element;
  fsub : element -> element -> element; fopp : element -> element;
  fdiv : element -> element -> element; finv : element -> element;
  is_field : field_theory f0 f1 fadd fmul fsub fopp fdiv finv eq;
  is_zero_or_not : forall x, x = f0 \/ x <> f0
}.

Inductive side := P1 | P2.
Definition other (p : side) : side := match p with P1 => P2 | P2 => P1 end.

Inductive secret := s (p : side) | e (p : side).

Section Run.
  Variable F : field.
  Local Infix "+" := (fadd F).
  Local Infix "*" := (fmul F).

  Definition secrets := secret -> F.

  Record combination := Combination { of_G : F; of_key : secret -> F }.

  Definition value (c : combination) (x : secrets) : F :=
    of_G c + of_key c (s P1) * x (s P1) + of_key c (e P1) * x (e P1)
           + of_key c (s P2) * x (s P2) + of_key c (e P2) * x (e P2).

  (** The peer's true ephemeral, as a passive attacker passes it on. *)
  Definition genuine (victim : side) : combination :=
    Combination (f0 F) (fun k => match victim, k with P1, e P2 | P2, e P1 => f1 F | _, _ => f0 F end).

  (** The victim's D, when it is given the point [sent] as its peer's ephemeral. Its own static
      key has the coefficient [mine] and its peer's [theirs]: both t in P04 and P05, and in
      P06 the peer's tweak and the victim's own. *)
  Definition D (victim : side) (mine theirs : F) (sent : combination) (x : secrets) : F :=
    (mine * x (s victim) + x (e victim)) * (theirs * x (s (other victim)) + value sent x).

  (** The guess is chosen last, so its coefficients may be any function of the tweaks and of
      the leaked scalars. It must be right whatever the other secrets are. *)
  Definition can_guess (leaked : list secret) (truth : secrets) (target : secrets -> F) : Prop :=
    exists guess : combination, forall x : secrets,
      (forall k, In k leaked -> x k = truth k) -> value guess x = target x.

  Definition at_most (n : nat) (works : F -> Prop) : Prop :=
    exists values, length values <= n /\ forall t, works t -> In t values.
End Run.
