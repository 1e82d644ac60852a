"""The password form."""

import hmac
import time

import streamlit as st

from voirdire.pages.parts.frame.access import password, require_protection
from voirdire.pages.parts.frame.text import notice


def admitted() -> bool:
    # Checked here too, since `streamlit run` does not pass through `voirdire serve`.
    require_protection(st.get_option("server.address"))
    if not password() or st.session_state.get("admitted"):
        return True
    st.title("Voirdire")
    with st.form("login", width=400):
        typed = st.text_input("Password", type="password")
        if st.form_submit_button("Enter", type="primary"):
            if hmac.compare_digest(typed.encode(), password().encode()):
                st.session_state["admitted"] = True
                st.rerun()
            time.sleep(1)  # slows guessing
            notice("That is not the password.", "error")
    return False
