; The Windows installer. windows_setup.py gives the values in capitals and the two lists of files.

Unicode true
Target amd64-unicode
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor zlib
AllowSkipFiles off

!include LogicLib.nsh
!include MUI2.nsh

!define KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\EssayLens"
!define SHORTCUT "$SMPROGRAMS\EssayLens.lnk"
!define DATA "$LOCALAPPDATA\EssayLens"
!define /math LONGEST_FOLDER 258 - ${LONGEST_NAME}

Name EssayLens
OutFile "${OUTPUT}"
BrandingText "EssayLens ${VERSION}"
InstallDir "$LOCALAPPDATA\Programs\EssayLens"
InstallDirRegKey HKCU "${KEY}" InstallLocation

!define MUI_ICON "${BUNDLE}/essaylens.ico"
!define MUI_UNICON "${BUNDLE}/essaylens.ico"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${GENERATED}/wizard.bmp"
!define MUI_WELCOMEPAGE_TEXT "$(Welcome)"
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_FUNCTION Start

!insertmacro MUI_PAGE_WELCOME
!define MUI_PAGE_CUSTOMFUNCTION_LEAVE RequireUsableFolder
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES

; The wizard follows Windows' language, and the first is for all the others.
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE Korean

LangString Welcome ${LANG_ENGLISH} "EssayLens checks essays for signs of AI writing, on this computer.$\n$\nIt needs no administrator rights and no internet connection. If you have an older version, your settings and stored scans are kept."
LangString Welcome ${LANG_KOREAN} "EssayLens는 글에 AI가 쓴 흔적이 있는지 이 컴퓨터에서 살펴봅니다.$\n$\n관리자 권한과 인터넷 연결은 필요하지 않습니다. 이전 버전을 쓰고 계셨다면 설정과 검사 기록은 그대로 유지됩니다."
LangString Running ${LANG_ENGLISH} "EssayLens is running. Close it, then try again."
LangString Running ${LANG_KOREAN} "EssayLens가 실행 중입니다. 창을 닫은 뒤 다시 시도하세요."
LangString TooLong ${LANG_ENGLISH} "The path of this folder is too long. Choose a shorter one."
LangString TooLong ${LANG_KOREAN} "폴더 경로가 너무 깁니다. 더 짧은 경로를 선택하세요."
LangString ReadOnly ${LANG_ENGLISH} "You may not write to this folder. Choose another."
LangString ReadOnly ${LANG_KOREAN} "이 폴더에는 쓸 권한이 없습니다. 다른 폴더를 선택하세요."
LangString Removing ${LANG_ENGLISH} "Removing the older version…"
LangString Removing ${LANG_KOREAN} "이전 버전을 제거하는 중…"
LangString Copying ${LANG_ENGLISH} "Copying files…"
LangString Copying ${LANG_KOREAN} "파일을 복사하는 중…"
LangString Preparing ${LANG_ENGLISH} "Preparing the models…"
LangString Preparing ${LANG_KOREAN} "모델을 준비하는 중…"
LangString NotPrepared ${LANG_ENGLISH} "The models could not be prepared. Check that there is free disk space and that no security program blocks EssayLens, then run this installer again."
LangString NotPrepared ${LANG_KOREAN} "모델을 준비하지 못했습니다. 디스크 여유 공간이 있는지, 보안 프로그램이 EssayLens를 막고 있지 않은지 확인한 뒤 설치 프로그램을 다시 실행하세요."
LangString DeleteData ${LANG_ENGLISH} "Also delete your settings, stored scans, imported models and API keys?$\n$\nStored scans hold students' essays. Choose No to keep them for a later installation. Your own files and exported reports are not deleted."
LangString DeleteData ${LANG_KOREAN} "설정, 검사 기록, 가져온 모델, API 키도 함께 삭제할까요?$\n$\n검사 기록에는 학생들의 글이 들어 있습니다. 나중에 다시 설치해서 쓰려면 '아니요'를 누르세요. 원본 파일과 내보낸 보고서는 삭제하지 않습니다."

VIProductVersion "${VERSION}.0"
VIAddVersionKey /LANG=0 ProductName EssayLens
VIAddVersionKey /LANG=0 FileDescription "EssayLens Setup"
VIAddVersionKey /LANG=0 FileVersion "${VERSION}"
VIAddVersionKey /LANG=0 LegalCopyright "MIT licence"

; Shown in place of the names of files and commands.
!macro Stage words
  SetDetailsPrint both
  DetailPrint "${words}"
  SetDetailsPrint none
!macroend

; Windows lets nobody write to a program that is running.
!macro WaitFor program
  ${DoWhile} ${FileExists} "${program}"
    ClearErrors
    FileOpen $9 "${program}" a
    ${IfNot} ${Errors}
      FileClose $9
      ${Break}
    ${EndIf}
    ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(Running)" /SD IDCANCEL IDRETRY`
      Abort "$(Running)"
    ${EndIf}
  ${Loop}
!macroend

!macro RequireClosed folder
  !insertmacro WaitFor "${folder}\runtime\pythonw.exe"
  !insertmacro WaitFor "${folder}\runtime\python.exe"
!macroend

Function RequireUsableFolder
  StrLen $0 $INSTDIR
  ${If} $0 > ${LONGEST_FOLDER}
    MessageBox MB_ICONEXCLAMATION "$(TooLong)" /SD IDOK
    Abort
  ${EndIf}
  ClearErrors
  CreateDirectory $INSTDIR
  GetTempFileName $0 $INSTDIR
  ${If} ${Errors}
    MessageBox MB_ICONEXCLAMATION "$(ReadOnly)" /SD IDOK
    Abort
  ${EndIf}
  Delete $0
FunctionEnd

; Only its own uninstaller knows which files an older version has. Silent, it keeps the teacher's data.
Function RemoveOlderVersion
  ReadRegStr $0 HKCU "${KEY}" InstallLocation
  ${If} $0 != ""
  ${AndIf} ${FileExists} "$0\Uninstall.exe"
    !insertmacro RequireClosed $0
    !insertmacro Stage "$(Removing)"
    ExecWait '"$0\Uninstall.exe" /S _?=$0'
    Delete "$0\Uninstall.exe"
    RMDir $0
  ${EndIf}
FunctionEnd

Function Start
  ExecShell "" "${SHORTCUT}"
FunctionEnd

Section
  Call RequireUsableFolder
  Call RemoveOlderVersion

  ; The uninstaller comes first, so that an installation that was cut short can be removed.
  SetOutPath $INSTDIR
  WriteUninstaller "$INSTDIR\Uninstall.exe"
  WriteRegStr HKCU "${KEY}" DisplayName EssayLens
  WriteRegStr HKCU "${KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${KEY}" DisplayIcon "$INSTDIR\essaylens.ico"
  WriteRegStr HKCU "${KEY}" Publisher EssayLens
  WriteRegStr HKCU "${KEY}" InstallLocation $INSTDIR
  WriteRegStr HKCU "${KEY}" UninstallString '"$INSTDIR\Uninstall.exe"'
  WriteRegStr HKCU "${KEY}" QuietUninstallString '"$INSTDIR\Uninstall.exe" /S'
  WriteRegDWORD HKCU "${KEY}" EstimatedSize ${KILOBYTES}
  WriteRegDWORD HKCU "${KEY}" NoModify 1
  WriteRegDWORD HKCU "${KEY}" NoRepair 1

  !insertmacro Stage "$(Copying)"
  !include "${GENERATED}/install.nsh"

  !if /FileExists "${BUNDLE}/unpack_weights.py"
    !insertmacro Stage "$(Preparing)"
    ClearErrors
    ExecWait '"$INSTDIR\runtime\pythonw.exe" -I "$INSTDIR\unpack_weights.py" "$INSTDIR\${MODELS}"' $0
    ${If} ${Errors}
    ${OrIf} $0 != 0
      MessageBox MB_ICONSTOP "$(NotPrepared)" /SD IDOK
      Abort "$(NotPrepared)"
    ${EndIf}
  !endif

  StrCpy $OUTDIR $DOCUMENTS  ; The shortcut's working folder, where the file dialog opens.
  CreateShortcut "${SHORTCUT}" "$INSTDIR\runtime\pythonw.exe" "${START}" "$INSTDIR\essaylens.ico"
  SetDetailsPrint both
SectionEnd

Section Uninstall
  !insertmacro RequireClosed $INSTDIR

  ${If} ${FileExists} "${DATA}\*"
  ${AndIf} ${Cmd} `MessageBox MB_YESNO|MB_ICONQUESTION|MB_DEFBUTTON2 "$(DeleteData)" /SD IDNO IDYES`
    ExecWait '"$INSTDIR\runtime\pythonw.exe" -I "$INSTDIR\forget_keys.py"'
    RMDir /r "${DATA}\home"
    RMDir /r "${DATA}\models"
    RMDir "${DATA}"
  ${EndIf}

  SetDetailsPrint textonly
  Delete "${SHORTCUT}"
  !include "${GENERATED}/uninstall.nsh"
  Delete "$INSTDIR\Uninstall.exe"
  RMDir $INSTDIR
  DeleteRegKey HKCU "${KEY}"
SectionEnd
