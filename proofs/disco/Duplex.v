(** Disco's one Strobe state, as a construction for Semantics.v. *)
From Mirrorball.Handshake Require Export Claims.

(** The state holds the absorbed values and nothing else: no token's name, no position. Its
    root stands for the protocol name and, in transport, for Split's label. *)
Definition root (o : op) : term :=
  match o with Field r Transport _ => Public (if r then 1 else 2) | _ => Public 0 end.

Definition state (o : op) (past : view) : term :=
  fold_right (fun e st => Absorb st (snd e)) (root o) (absorbed o past).

(** ENC and MAC. One state both keys a field and authenticates all that came before it. *)
Definition strobe : construction := Construction state (fun _ _ => Public 0) false.

(** Strobe's ENC is a stream cipher, so [Seal] is a fair model of it only if this holds. *)
Definition never_encrypts_twice (sc : script) : Prop :=
  forall before s past o v s' past' o' v',
    @run strobe sc (Step s past o v :: before) -> In (Step s' past' o' v') before ->
    sends s o -> sends s' o' -> is_encrypted o = true -> is_encrypted o' = true ->
    state o past = state o' past' -> @knows strobe before (state o past).
