"""Deletes the app's API keys from Windows' Credential Manager. The uninstaller runs it if the teacher agrees."""

from win32ctypes.pywin32 import win32cred

if __name__ == "__main__":
    # keyring files a key under the app's name, or under address@name.
    for credential in win32cred.CredEnumerate():
        if credential["TargetName"].rpartition("@")[2] == "EssayLens":
            win32cred.CredDelete(credential["TargetName"], credential["Type"])
