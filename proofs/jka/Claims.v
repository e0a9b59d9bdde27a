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

(** * The premises of each kind of goal *)

Definition at_key (victim : role) (th : threat) (later before : trace) (r : run) (m : nat) :=
  let t := later ++ takes_key r m :: before in
  is_valid p t /\ side r = victim /\ is_covered th r before t.

Definition at_acceptance (victim : role) (th : threat) (before : trace) (r : run) (m : nat) :=
  is_valid p (Accepted r m :: before) /\ side r = victim /\ is_covered th r before before.

Definition one_key_in_role (victim : role) (t : trace) (r other : run) :=
  is_valid p t /\ is_derived p t r /\ is_derived p t other /\ side r = victim /\ side other = victim
  /\ has_own_ephemeral t r /\ session_key p other = session_key p r.

(** * What follows from them, if the goal holds *)

Definition secrecy (victim : role) (th : threat) := forall later before r m,
  at_key victim th later before r m -> ~ knows_key p (later ++ takes_key r m :: before) r.

Definition agreement_holds (victim : role) (th : threat) := forall before r m,
  at_acceptance victim th before r m ->
  exists sender, In (Sent sender m) before /\ side sender <> side r
    /\ same_view r sender /\ session_key p sender = session_key p r.

Definition unique_key (victim : role) := forall t r other,
  one_key_in_role victim t r other -> session_of other = r.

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

(** * A run that meets the premises, so that the goal does not hold for want of one *)

(** Each secret that the threat lets leak at that time does leak in t. *)
Definition all_leak (th : threat) (when : time) (r : run) (t : trace) :=
  forall k, leaks th k = when -> exists a, value r k = val a /\ In (Leaked a) t.

Definition can_take_key victim th := exists later before r m,
  at_key victim th later before r m /\ all_leak th Anytime r before /\ all_leak th Afterwards r later.

Definition can_accept victim th := exists before r m,
  at_acceptance victim th before r m /\ all_leak th Anytime r before.

Definition can_derive victim := exists t r, one_key_in_role victim t r r.

(** Two distinct parties exchange app1 and app2 under one key. *)
Definition honest_run_completes := exists t (r1 r2 : run),
  is_valid p t /\ side r1 = P1 /\ side r2 = P2 /\ static r1 <> static r2 /\ same_view r1 r2
  /\ session_key p r1 = session_key p r2 /\ In (Accepted r2 1) t /\ In (Accepted r1 2) t.

Definition premises_are_met (g : goal) : Prop :=
  match g with
  | Secrecy victim th => can_take_key victim th
  | Agreement victim th => can_accept victim th
  | NoReplay victim th => can_accept victim th /\ can_derive victim
  | UniqueKey victim => can_derive victim
  | NoUnknownKeyShare => honest_run_completes
  end.

End Claims.

(** A run needs one atom for each of four keys, and one for each hash. *)
Definition given_atoms (p : agreement) (fact : algebra -> Prop) :=
  forall (A : algebra) (supply : list atom),
  NoDup supply -> length supply = 4 + length (hashes p) -> fact A.

Definition is_executable (p : agreement) := given_atoms p (fun A => @honest_run_completes A p).

Definition holds (p : agreement) (g : goal) :=
  (forall A : algebra, holds_in p g) /\ given_atoms p (fun A => @premises_are_met A p g).
