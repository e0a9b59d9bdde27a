(** What can happen when any number of parties run a key agreement over the attacker's network. *)
From Mirrorball.Jka Require Export Algebra.

(** * Descriptions *)

Inductive role := P1 | P2.
Inductive name := S1 | E1 | S2 | E2.  (* A nonce is an ephemeral that no secret uses. *)

Record hash := { label : nat; inputs : list name; is_handed : bool }.

Inductive expression :=
| Number (z : Z) | Scalar (n : name) | Hash (index : nat)
| Add (x y : expression) | Mul (x y : expression).

Record agreement := {
  commits : bool;             (* P1 opens with a commitment, and shows E1 once it has E2 *)
  hashes : list hash;
  secrets : list expression;  (* each D *)
  bound : list name           (* what else goes into the key; the transcript is E1 and E2 *)
}.

(** The same four keys, as one party sees them. *)
Inductive key := OwnStatic | OwnEphemeral | PeerStatic | PeerEphemeral.

Definition seen_by (side : role) (n : name) : key :=
  match side, n with
  | P1, S1 | P2, S2 => OwnStatic
  | P1, E1 | P2, E2 => OwnEphemeral
  | P1, S2 | P2, S1 => PeerStatic
  | P1, E2 | P2, E1 => PeerEphemeral
  end.

Section Semantics.
Context {A : algebra} (p : agreement).
Local Open Scope algebra_scope.

(** * Sessions *)

Record session := { number : nat; side : role; static : atom; ephemeral : atom; peer : element }.

(** A session, with the ephemeral that it received and the outputs of its hashes. *)
Record run := { session_of :> session; received : element; outputs : list atom }.

Definition value (r : run) (k : key) : element :=
  match k with
  | OwnStatic => val (static r)
  | OwnEphemeral => val (ephemeral r)
  | PeerStatic => peer r
  | PeerEphemeral => received r
  end.

Definition named (r : run) (n : name) := value r (seen_by (side r) n).

Fixpoint evaluate (r : run) (e : expression) : element :=
  match e with
  | Number z => integer z
  | Scalar n => named r n
  | Hash i => match nth_error (outputs r) i with Some a => val a | None => 0 end
  | Add x y => evaluate r x + evaluate r y
  | Mul x y => evaluate r x * evaluate r y
  end.

Definition shared (r : run) := map (evaluate r) (secrets p).

(** The key derivation is perfect, so a key is the list of its inputs. *)
Definition session_key (r : run) := map (named r) (bound p) ++ shared r.

(** * Events. A trace lists them with the latest first. *)

Inductive event :=
| Static (a : atom)                  (* an honest party is made *)
| Ephemeral (a : atom)               (* an honest ephemeral is made, perhaps long before its use *)
| Chosen (a : atom)                  (* the attacker draws a scalar, or hashes anything else *)
| Hashed (l : nat) (points : list element) (a : atom)  (* a hash is first computed, by anyone *)
| Leaked (a : atom)                  (* a secret key leaks *)
| Exposed (a : atom)                 (* a public ephemeral is seen before its turn *)
| Started (s : session)              (* and P1 sends its first message *)
| Received (s : session) (x : element)  (* it takes the peer's ephemeral, and shows its own *)
| Sent (r : run) (payload : nat)     (* app1 from P1, or app2 from P2 *)
| Accepted (r : run) (payload : nat)
| Revealed (r : run).                (* its session key leaks *)

Definition trace := list event.

(** * The attacker *)

Definition is_public (t : trace) (a : atom) :=
  In (Chosen a) t \/ In (Leaked a) t \/ exists l points, In (Hashed l points a) t.

Definition is_shown (t : trace) (a : atom) :=
  In (Static a) t \/ In (Exposed a) t
  \/ (exists s x, In (Received s x) t /\ ephemeral s = a)
  \/ (exists s, In (Started s) t /\ ephemeral s = a /\ side s = P1 /\ commits p = false).

Inductive knows_scalar (t : trace) : element -> Prop :=
| scalar_one : knows_scalar t 1
| scalar_atom a : is_public t a -> knows_scalar t (val a)
| scalar_add x y : knows_scalar t x -> knows_scalar t y -> knows_scalar t (x + y)
| scalar_opp x : knows_scalar t x -> knows_scalar t (- x)
| scalar_mul x y : knows_scalar t x -> knows_scalar t y -> knows_scalar t (x * y)
| scalar_inverse x y : knows_scalar t x -> x * y = 1 -> knows_scalar t y.

Inductive knows_point (t : trace) : element -> Prop :=
| point_generator : knows_point t 1
| point_atom a : is_shown t a -> knows_point t (val a)
| point_add x y : knows_point t x -> knows_point t y -> knows_point t (x + y)
| point_scale k x : knows_scalar t k -> knows_point t x -> knows_point t (k * x).

(** With the key she reads and forges app1 and app2. Without it she can only pass them on. *)
Definition knows_key (t : trace) (r : run) :=
  Forall (knows_point t) (session_key r)
  \/ exists other, In (Revealed other) t /\ session_key other = session_key r.

(** * Valid traces *)

Definition draws (e : event) : option atom :=
  match e with Static a | Ephemeral a | Chosen a | Hashed _ _ a => Some a | _ => None end.

Definition is_fresh (t : trace) (a : atom) := forall e, In e t -> draws e <> Some a.

(** The attacker chooses what was hashed to make a value that P1 is handed. *)
Definition is_output (t : trace) (r : run) (h : hash) (a : atom) :=
  exists points, In (Hashed (label h) points a) t
    /\ (is_handed h = true /\ side r = P1 \/ points = map (named r) (inputs h)).

(** The run has all that its key needs. It refuses a D that is the identity. *)
Definition is_derived (t : trace) (r : run) :=
  In (Received r (received r)) t /\ knows_point t (received r)
  /\ Forall2 (is_output t r) (hashes p) (outputs r) /\ ~ In 0 (shared r).

Definition may_follow (t : trace) (e : event) : Prop :=
  match e with
  | Static a | Ephemeral a | Chosen a => is_fresh t a
  | Hashed l points a =>
      (* A party uses its hashes only after it has shown its ephemeral, so all inputs are public. *)
      is_fresh t a /\ Forall (knows_point t) points /\ forall b, ~ In (Hashed l points b) t
  | Leaked a => In (Static a) t \/ In (Ephemeral a) t
  | Exposed a => In (Ephemeral a) t
  | Started s =>
      (* The peer is any point, even the party's own key. The ephemeral may have been used. *)
      ~ In (Started s) t /\ In (Static (static s)) t /\ In (Ephemeral (ephemeral s)) t
      /\ knows_point t (peer s)
  | Received s x =>
      (* A commitment fixes x. It is the attacker's own, or an honest one that she passes on. *)
      In (Started s) t /\ (forall y, ~ In (Received s y) t)
      /\ (knows_point t x \/ commits p = true /\ side s = P2 /\
          exists other, In (Started other) t /\ side other = P1 /\ x = val (ephemeral other))
  | Sent r _ =>
      is_derived t r /\ (forall other m, In (Sent other m) t -> session_of other <> r)
      /\ (side r = P2 -> exists m, In (Accepted r m) t)
  | Accepted r m =>
      is_derived t r /\ (forall other m, In (Accepted other m) t -> session_of other <> r)
      /\ (side r = P1 -> exists m, In (Sent r m) t)
      /\ (knows_key t r \/ exists sender,
            In (Sent sender m) t /\ side sender <> side r /\ session_key sender = session_key r)
  | Revealed r => is_derived t r
  end.

Fixpoint is_valid (t : trace) : Prop :=
  match t with [] => True | e :: before => may_follow before e /\ is_valid before end.

End Semantics.
