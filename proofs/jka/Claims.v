(** What it means for a goal to hold. *)
From Mirrorball.Jka Require Export Semantics.

(** When a secret may leak. [Afterwards] is after the event that the goal is about. *)
Inductive time := Never | Afterwards | Anytime.

(** What may befall the victim's run. Anything may befall other parties and their runs. *)
Record threat := {
  own_static : time; own_ephemeral : time; peer_static : time; peer_ephemeral : time;
  exposes : bool;     (* its public ephemeral may be seen early *)
  repeats : bool;     (* other sessions may use its ephemeral *)
  is_passive : bool;  (* the ephemeral that it receives is an honest one *)
  reveals : bool      (* the keys of runs with another view may leak; otherwise no key does *)
}.

Definition leaks (th : threat) (k : key) : time :=
  match k with
  | OwnStatic => own_static th | OwnEphemeral => own_ephemeral th
  | PeerStatic => peer_static th | PeerEphemeral => peer_ephemeral th
  end.

Inductive goal :=
| Secrecy (victim : role) (th : threat)
| Agreement (victim : role) (th : threat)
| NoReplay (victim : role) (th : threat)
| UniqueKey (victim : role)
| NoUnknownKeyShare.

Section Claims.
Context {A : algebra} (p : agreement).

Definition same_view (r other : run) := forall n, named r n = named other n.

Definition has_own_ephemeral (t : trace) (s : session) :=
  forall other, In (Started other) t -> ephemeral other = ephemeral s -> other = s.

(** The run's peer is honest, and trace t keeps within the threat. [before] is t up to the event. *)
Record is_covered (th : threat) (r : run) (before t : trace) : Prop := {
  honest_peer : exists b, In (Static b) before /\ peer r = val b;
  allowed_leaks : forall k a, value r k = val a ->
    match leaks th k with
    | Never => ~ In (Leaked a) t | Afterwards => ~ In (Leaked a) before | Anytime => True
    end;
  allowed_exposure : exposes th = false -> ~ In (Exposed (ephemeral r)) t;
  allowed_repeats : repeats th = false -> has_own_ephemeral t r;
  honest_ephemeral : is_passive th = true ->
    exists a, In (Ephemeral a) before /\ received r = val a;
  allowed_reveals : forall other, In (Revealed other) t -> reveals th = true /\ ~ same_view r other
}.

(** P1 holds its key when it sends app1, and P2 when it accepts app1. *)
Definition takes_key (r : run) (m : nat) :=
  match side r with P1 => Sent r m | P2 => Accepted r m end.

Definition secrecy (victim : role) (th : threat) := forall later before (r : run) m,
  let t := later ++ takes_key r m :: before in
  is_valid p t -> side r = victim -> is_covered th r before t -> ~ knows_key p t r.

Definition agreement_holds (victim : role) (th : threat) := forall before (r : run) m,
  is_valid p (Accepted r m :: before) -> side r = victim -> is_covered th r before before ->
  exists sender, In (Sent sender m) before /\ side sender <> side r
    /\ same_view r sender /\ session_key p sender = session_key p r.

(** Unless its randomness repeats, no other session in its role derives its key. *)
Definition unique_key (victim : role) := forall t (r other : run),
  is_valid p t -> is_derived p t r -> is_derived p t other ->
  side r = victim -> side other = victim -> has_own_ephemeral t r ->
  session_key p other = session_key p r -> session_of other = r.

Definition no_unknown_key_share := forall r other : run,
  session_key p r = session_key p other -> named r S1 = named other S1 /\ named r S2 = named other S2.

Definition holds_in (g : goal) : Prop :=
  match g with
  | Secrecy victim th => secrecy victim th
  | Agreement victim th => agreement_holds victim th
  (* A session accepts once, and only one has the key, so no sending is accepted twice. *)
  | NoReplay victim th => agreement_holds victim th /\ repeats th = false /\ unique_key victim
  | UniqueKey victim => unique_key victim
  | NoUnknownKeyShare => no_unknown_key_share
  end.

(** The threat that grants nothing, not even a forged ephemeral. *)
Definition no_threat := Build_threat Never Never Never Never false false true false.

(** Two distinct parties exchange app1 and app2, and the goals' premises are met for both. *)
Definition honest_run_completes := exists t (r1 r2 : run),
  is_valid p t /\ side r1 = P1 /\ side r2 = P2 /\ static r1 <> static r2 /\ same_view r1 r2
  /\ In (Accepted r2 1) t /\ In (Accepted r1 2) t
  /\ is_covered no_threat r1 t t /\ is_covered no_threat r2 t t.

End Claims.

Definition holds (p : agreement) (g : goal) := forall A : algebra, holds_in p g.

(** One atom is needed for each of four keys, and one for each hash. *)
Definition is_executable (p : agreement) := forall (A : algebra) (supply : list atom),
  NoDup supply -> length supply = 4 + length (hashes p) -> honest_run_completes p.
