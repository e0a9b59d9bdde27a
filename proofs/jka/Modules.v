(** The Julia expression in any module over a commutative ring. *)
From Coq Require Export Ring.

Record module := {
  scalar : Type;
  zero : scalar; one : scalar;
  plus : scalar -> scalar -> scalar; times : scalar -> scalar -> scalar;
  minus : scalar -> scalar -> scalar; negate : scalar -> scalar;
  is_ring : ring_theory zero one plus times minus negate eq;

  point : Type;
  identity : point; add : point -> point -> point; opposite : point -> point;
  add_associates : forall P Q R, add P (add Q R) = add (add P Q) R;
  add_commutes : forall P Q, add P Q = add Q P;
  add_identity : forall P, add P identity = P;
  add_opposite : forall P, add P (opposite P) = identity;

  scale : scalar -> point -> point;
  scale_one : forall P, scale one P = P;
  scale_times : forall a b P, scale (times a b) P = scale a (scale b P);
  scale_plus : forall a b P, scale (plus a b) P = add (scale a P) (scale b P);
  scale_add : forall a P Q, scale a (add P Q) = add (scale a P) (scale a Q)
}.

(** A party's D, from its secrets s and e and its peer's points S and E. *)
Definition julia (m : module) (mine theirs s e : scalar m) (S E : point m) : point m :=
  scale m (plus m (times m mine s) e) (add m (scale m theirs S) E).

(** M - t*S, which Mallory sends in place of an ephemeral. *)
Definition canceller (m : module) (M : point m) (t : scalar m) (S : point m) : point m :=
  add m M (opposite m (scale m t S)).
