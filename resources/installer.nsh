; electron-builder registers protocols on macOS and Linux only.
!macro customInstall
  WriteRegStr SHELL_CONTEXT "Software\Classes\muster" "" "URL:Muster"
  WriteRegStr SHELL_CONTEXT "Software\Classes\muster" "URL Protocol" ""
  WriteRegStr SHELL_CONTEXT "Software\Classes\muster\DefaultIcon" "" "$INSTDIR\${APP_EXECUTABLE_FILENAME},0"
  ; After "--", nothing in a link can be read as a switch.
  WriteRegStr SHELL_CONTEXT "Software\Classes\muster\shell\open\command" "" '"$INSTDIR\${APP_EXECUTABLE_FILENAME}" -- "%1"'
!macroend

!macro customUnInstall
  ${IfNot} ${isUpdated}
    DeleteRegKey SHELL_CONTEXT "Software\Classes\muster"
    ; Electron names the login item after the app's id.
    DeleteRegValue HKCU "Software\Microsoft\Windows\CurrentVersion\Run" "${APP_ID}"

    ; The command goes too, if its second line shows that the app wrote it.
    Push $0
    Push $1
    ClearErrors
    FileOpen $0 "$LOCALAPPDATA\Microsoft\WindowsApps\muster.cmd" r
    ${IfNot} ${Errors}
      FileRead $0 $1
      FileRead $0 $1
      FileClose $0
      ${If} $1 == "rem Written by Muster.$\r$\n"
        Delete "$LOCALAPPDATA\Microsoft\WindowsApps\muster.cmd"
      ${EndIf}
    ${EndIf}
    Pop $1
    Pop $0
  ${EndIf}
!macroend
