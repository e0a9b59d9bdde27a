(** A seed with a secret in it is unknown, and at most one sender in each role has it. *)
From Mirrorball.Handshake Require Import SideConditions.
From Mirrorball.Disco Require Import States.
From Mirrorball.Noise Require Import Transcripts.
From Mirrorball.Transport Require Export Logs.

Section Seeds.
  Context {ch : channel}.

  Definition is_valid : bool := if its_cipher then valid its_script else valid_in_noise its_script.

  Hypothesis IsValid : is_valid = true.

  Lemma script_is_valid : valid its_script = true.
  Proof. unfold is_valid in IsValid. destruct its_cipher; auto. now apply andb_prop in IsValid. Qed.

  Lemma cipher_hides_keys : hides_keys its_script.
  Proof.
    unfold its_construction. destruct its_cipher;
      [apply strobe_hides_keys|apply noise_hides_keys, script_is_valid].
  Qed.

  Lemma cipher_binds_transcripts : binds_transcripts its_script.
  Proof.
    unfold its_construction, is_valid in *.
    destruct its_cipher; [apply strobe_binds_transcripts|apply noise_binds_transcripts]; auto.
  Qed.

  Definition feeds_seed (o : op) : bool :=
    if its_cipher then is_absorbed o else is_key_material (existsb is_psk (handshake its_script)) o.

  Definition inputs (h : view) : view := filter (fun e => feeds_seed (fst e)) h.

  Lemma whole_history h : history Prologue h = h.
  Proof. apply filter_all. now intros [[|? [] ?| | |] ?]. Qed.

  Lemma seed_of_inputs h : seed h = fold_right (fun e st => Absorb st (snd e)) (Public 0) (inputs h).
  Proof.
    unfold seed, inputs, feeds_seed, state, absorbed. rewrite whole_history. now destruct its_cipher.
  Qed.

  Lemma same_inputs h h' : is_finished h -> is_finished h' -> seed h = seed h' -> inputs h = inputs h'.
  Proof.
    rewrite !seed_of_inputs. intros Done Done' [_ Values]%fold_injective. apply pairs_equal; auto.
    unfold inputs. now rewrite !map_filter, Done, Done'.
  Qed.

  Lemma secret_is_input tr h x t : In (x, t) h -> secret_input tr x t -> In (x, t) (inputs h).
  Proof.
    intros I Secret. apply filter_In. split; auto. unfold feeds_seed.
    now destruct Secret as [|[]|], its_cipher.
  Qed.

  Lemma protected_by_seed tr h h' :
    is_finished h -> is_finished h' -> seed h' = seed h -> protected tr h -> protected tr h'.
  Proof.
    intros Done Done' Same%same_inputs (x & t & I & Secret); auto. exists x, t. split; auto.
    apply (secret_is_input tr) in I; auto. rewrite <- Same in I. now apply filter_In in I.
  Qed.

  Lemma seed_is_unknown tr h : run its_script tr -> protected tr h -> ~ knows tr (seed h).
  Proof.
    intros Run (x & t & I & Secret) O%(knows_origin _ _ _ Run).
    apply (secret_has_no_origin _ _ _ Secret). apply (secret_is_input tr) in I; auto.
    rewrite seed_of_inputs in O. induction (inputs h) as [|e l IH]; [easy|].
    destruct O, I as [->|]; auto.
  Qed.

  Section Two.
    Variables (tr : trace) (s s' : session).
    Let h := view_of s tr.
    Let h' := view_of s' tr.
    Hypotheses (Run : run its_script tr) (Done : is_finished h) (Done' : is_finished h').
    Hypotheses (Same : seed h = seed h') (Protected : protected tr h).

    Lemma one_sender : plays s' = plays s -> may_send its_script (plays s) = true -> s = s'.
    Proof.
      intros Role May. pose proof script_is_valid as Valid.
      pose proof (sane_view _ tr s Run) as Sane. pose proof (sane_view _ tr s' Run) as Sane'.
      assert (keeps_the_rules (plays s) (map fst h)) as Rules.
      { rewrite Done. eapply may_encrypt_spec, transport_by_the_rules; auto. }
      pose proof (same_inputs _ _ Done Done' Same) as Inputs. generalize Protected.
      unfold inputs, feeds_seed, its_construction in *. destruct its_cipher; intros Secret.
      - apply (ephemeral_identifies _ Valid s h s' h' Prologue); auto.
        + unfold absorbed. now rewrite !whole_history.
        + apply (mixing_needs_ephemeral _ Valid s); auto. destruct Secret as (x & t & I & Secret).
          apply existsb_ops. exists x, t. split; auto. now destruct Secret as [|[]|].
      - apply (same_sender _ Valid tr Run (encrypts_once _ Valid tr Run) s s' h h'); auto; try now exists [].
        now rewrite Done, Done'.
    Qed.

    Lemma same_transcript : plays s' = peer (plays s) -> absorbed Prologue h = absorbed Prologue h'.
    Proof.
      intros Role. pose proof (same_inputs _ _ Done Done' Same) as Inputs. generalize Protected.
      unfold inputs, feeds_seed, its_construction, is_valid in *. destruct its_cipher; intros Secret.
      - unfold absorbed. now rewrite !whole_history.
      - apply andb_prop in IsValid as [Valid Ends]. f_equal.
        apply (same_handshake _ Valid Ends tr Run s s'); auto; now exists [].
    Qed.
  End Two.
End Seeds.
